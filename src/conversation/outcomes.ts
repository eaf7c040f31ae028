/** What can come of one attempt, the most conclusive first. */
export const CALL_OUTCOMES = [
  'opted_out',
  'delivered',
  'voicemail',
  'partial',
  'unknown',
  'invalid_number',
  'rejected',
  'machine',
  'busy',
  'no_answer',
  'failed',
  'cancelled',
] as const;
export type CallOutcome = (typeof CALL_OUTCOMES)[number];

/** What can come of one row of a contact file. */
export const OUTCOMES = [
  ...CALL_OUTCOMES,
  'sent',
  'undelivered',
  'suppressed',
  'duplicate',
  'expired',
] as const;
export type Outcome = (typeof OUTCOMES)[number];
