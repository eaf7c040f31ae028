import { Refusal } from '../platform/errors';
import { looseName } from '../spreadsheets/columns';
import type { TableRow } from '../spreadsheets/table';

const OURS = {
  prefix: 'prefix',
  perMinute: 'per_minute',
  firstSecs: 'first_secs',
  nextSecs: 'next_secs',
  perSms: 'per_sms',
  perCall: 'per_call',
  perTransfer: 'per_transfer',
  perRecordedMinute: 'per_recorded_minute',
};

/** Telnyx's rate deck. It prices calls only, so the last three are there only if someone has added them. */
const DECK = {
  prefix: 'Destination Prefixes',
  perMinute: 'Rate',
  firstSecs: 'Interval 1',
  nextSecs: 'Interval N',
  perCall: 'Price Per Call',
  origination: 'Origination Prefixes',
  exactMatch: 'Exact Match',
  perSms: 'per_sms',
  perTransfer: 'per_transfer',
  perRecordedMinute: 'per_recorded_minute',
};

export type Field = keyof typeof DECK;

export interface RateLayout {
  header: TableRow;
  isDeck: boolean;
  /** The fields that the file has, each with its heading and place. */
  places: Map<Field, { name: string; index: number }>;
  ignoredColumns: string[];
}

const REQUIRED: Field[] = ['prefix', 'perMinute', 'firstSecs', 'nextSecs'];
const HEADINGS = new Set([...Object.values(OURS), ...Object.values(DECK)].map(looseName));

/** Finds the header of a rates file among its first rows. */
export function rateLayoutOf(head: TableRow[], { needsSms }: { needsSms: boolean }): RateLayout {
  const scores = head.map(({ cells }) => cells.filter((cell) => HEADINGS.has(looseName(cell))).length);
  const header = head[scores.indexOf(Math.max(...scores))] ?? { line: 0, cells: [] };
  const keys = header.cells.map(looseName);
  const isDeck = keys.includes(looseName(DECK.prefix));
  const places: RateLayout['places'] = new Map();
  const missing: string[] = [];
  for (const [field, name] of Object.entries(isDeck ? DECK : OURS) as [Field, string][]) {
    const index = keys.indexOf(looseName(name));
    if (index !== keys.lastIndexOf(looseName(name)))
      throw new Refusal(`The rates file has two columns named ${name}. Remove one.`);
    if (index >= 0) places.set(field, { name, index });
    else if (REQUIRED.includes(field) || (field === 'perSms' && needsSms && !isDeck)) missing.push(name);
  }
  if (missing.length > 0)
    throw new Refusal(
      `The rates file has no column ${missing.join(', ')}. Its columns are: ${header.cells.join(', ').slice(0, 1000)}.`,
    );
  const used = new Set([...places.values()].map(({ index }) => index));
  return {
    header,
    isDeck,
    places,
    ignoredColumns: header.cells.filter((name, index) => name && !used.has(index)),
  };
}
