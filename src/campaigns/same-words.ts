import { promptsOf, textsIn } from '../conversation/call-definition';
import { columnKey } from '../conversation/template';
import { wordingsIn } from '../conversation/wording';
import { decidingPlaceholdersOf } from './columns';
import type { Campaign } from './store';

// Two rows get the same words if their campaigns have one wording, and they have the same values for its gaps.

/** Every prompt and text that the operator wrote, whatever the columns that fill them are called. */
export function wordingOf({ definition }: Pick<Campaign, 'definition'>): string {
  const written = [
    ...promptsOf(definition).map(([, said]) => said),
    ...textsIn(definition).flatMap(([, words]) => wordingsIn(words).map(([, text]) => text)),
    definition.send_before,
  ];
  return JSON.stringify(
    written.map((said) =>
      typeof said === 'string' ? said.replace(/\{\{[^{}|]*/g, '{{').replace(/\s+/g, ' ') : said,
    ),
  );
}

/** A SQL expression: the number of a row of this campaign, with its values in the order of the gaps. */
export function numberAndValues({ definition, columns, phoneIndex }: Campaign, row: string): string {
  const keys = (columns ?? []).map(columnKey);
  const values = decidingPlaceholdersOf(definition)
    .map(({ name }) => keys.indexOf(name))
    .map((index) => (index === phoneIndex ? `${row}.phone` : `coalesce(${row}.cells ->> ${index}, '')`));
  return `(${[`${row}.phone`, ...values].join(" || E'\\x1f' || ")})`;
}
