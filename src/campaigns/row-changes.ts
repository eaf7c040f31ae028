// What a new version of a list means for each row. All of it is pure.

export const WITHDRAWN = { outcome: 'cancelled', reason: 'it was withdrawn from the list' } as const;

/** What a list alone says of a row: it stands, repeats another, is marked or hidden, is past its time, or is refused. */
export type Listing = 'open' | 'duplicate' | 'withheld' | 'expired' | 'refused';

/** A row as its campaign has it. */
export interface Before {
  listing: Listing;
  withdrawn: boolean;
  barred: boolean;
  /** It has had an attempt at its present words. */
  tried: boolean;
  /** One of those may have reached a phone. */
  contacted: boolean;
  concluded: boolean;
  optedOut: boolean;
}

/** A row of the campaign, of the new file, or of both. */
export interface Pairing {
  before: Before | null;
  after: Listing | null;
  sameCells: boolean;
  /** Its first number, its time, and every value that it is told. */
  sameWords: boolean;
  sameOtherNumbers: boolean;
}

export type Action =
  | 'join'
  | 'withdraw'
  /** It begins anew as the file has it. */
  | 'renew'
  /** It takes the file's values and goes on from where it is. */
  | 'amend'
  /** The same, but the file forbids any further contact, or allows it again. */
  | 'bar'
  | 'unbar';

export const COUNTS = ['added', 'withdrawn', 'changed', 'told_again'] as const;
export type Count = (typeof COUNTS)[number];

export interface RowChange {
  action: Action;
  count: Count;
}

export function changeOf(pairing: Pairing): RowChange | undefined {
  const { before, after } = pairing;
  if (!before) return { action: 'join', count: 'added' };
  if (!after) return before.withdrawn ? undefined : { action: 'withdraw', count: 'withdrawn' };

  const action = before.tried
    ? actionOnTried(before, after, pairing)
    : actionOnUntried(before, after, pairing);
  if (!action) return undefined;
  if (action === 'renew' && before.contacted && after === 'open') return { action, count: 'told_again' };
  return { action, count: before.withdrawn ? 'added' : 'changed' };
}

/** These can change with no change to the row's own cells, since they depend on the other rows. */
const isRelative = (listing: Listing): boolean => listing === 'duplicate' || listing === 'withheld';

function actionOnUntried(
  before: Before,
  after: Listing,
  { sameCells, sameWords }: Pairing,
): Action | undefined {
  if (before.withdrawn || !sameWords) return 'renew';
  // It was in time when it came, and waits for its turn.
  if (after === 'expired' && before.listing === 'open') return sameCells ? undefined : 'amend';
  const isRelisted = before.listing !== after && (isRelative(before.listing) || isRelative(after));
  return !sameCells || isRelisted ? 'renew' : undefined;
}

function actionOnTried(before: Before, after: Listing, pairing: Pairing): Action | undefined {
  const { sameCells, sameWords, sameOtherNumbers } = pairing;
  const isForbidden = after === 'withheld' || (after === 'refused' && (!sameCells || before.barred));
  const hasNewNumbers = !sameOtherNumbers && !before.concluded && after === 'open';
  if (!before.optedOut && (!sameWords || hasNewNumbers)) return 'renew';
  if (isForbidden) return before.barred && !before.withdrawn && sameCells ? undefined : 'bar';
  if (before.barred) return 'unbar';
  return sameCells ? undefined : 'amend';
}

/** Whether a row has, or may have, something to do after this change. */
export const opens = ({ action }: RowChange, { before, after }: Pairing): boolean =>
  after === 'open' && (action === 'join' || action === 'renew' || (action === 'unbar' && !before?.concluded));
