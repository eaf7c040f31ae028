import { placeholdersOf } from '../conversation/scripting';
import { columnKey, type Placeholder, placeholdersIn } from '../conversation/template';
import { Refusal } from '../platform/errors';
import { looseName } from '../spreadsheets/columns';
import { chosenColumn } from '../spreadsheets/phone-columns';
import type { Definition } from './definition';

// Which of a list's columns a campaign takes for what.

export const timePlaceholdersOf = ({ send_at = '' }: Definition): Placeholder[] => placeholdersIn(send_at);

/** The columns that decide what a row is told, and of what time. */
export const decidingPlaceholdersOf = (definition: Definition): Placeholder[] => [
  ...placeholdersOf(definition),
  ...timePlaceholdersOf(definition),
];

/** The place of the column that a placeholder names. */
export function columnIndex(columns: string[], name: string): number {
  const keys = columns.map(columnKey);
  const index = keys.indexOf(name);
  if (index < 0) throw noColumn(columns, name);
  if (index !== keys.lastIndexOf(name))
    throw new Refusal(
      `The contact file has two columns named "${name}". Rename the one that is not to be spoken.`,
    );
  return index;
}

export const noColumn = (columns: string[], name: string): Refusal =>
  new Refusal(`The contact file has no column "${name}". Its columns are: ${columns.join(', ')}.`);

/** The places of a person's numbers after the first. */
export const otherPhoneIndexesOf = ({ phone_column: choices }: Definition, columns: string[]): number[] =>
  Array.isArray(choices) ? choices.slice(1).map((choice) => chosenColumn({}, columns, choice)) : [];

type Listed = { definition: Pick<Definition, 'id_column'>; columns: string[] | null };

/** The place of `id_column`, or -1. */
export function idIndexOf({ definition: { id_column: name }, columns }: Listed): number {
  return name && columns ? columns.findIndex((column) => looseName(column) === looseName(name)) : -1;
}
