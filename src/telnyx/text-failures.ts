// Why Telnyx refused a text or could not deliver it. A code means the same in a reply and in a report, but for 40300.

const CODES = {
  bad_key: ['10009', '10010'],
  account_empty: ['20100', '20012'],
  account_level: ['10039'],
  messaging_disabled: ['40314'],
  spend_limit: ['40333'],
  profile_disabled: ['40312'],
  sender_not_set_up: ['40305', '40013', '40100', '40320'],
  no_10dlc: ['40010', '40019'],
  toll_free_unverified: ['40329', '40330'],
  country_not_allowed: ['40309', '40331'],
  no_sender_for_country: ['40306'],
  rate_limited: ['10011', '40318', '40011', '40016', '40018'],
  cannot_take_texts: ['40001'],
  invalid_number: ['40310', '40012'],
  spam_block: ['40002', '40003', '40015', '40017', '40315', '40322'],
  expired: ['40005', '40014'],
  too_long: ['40302'],
  carrier_opt_out: ['40300'],
  rejected: [],
} satisfies Record<string, string[]>;

export type CarrierCause = keyof typeof CODES;

const BY_CODE = new Map(
  Object.entries(CODES).flatMap(([cause, codes]) => codes.map((code) => [code, cause as CarrierCause])),
);

const BY_STATUS = new Map<number, CarrierCause>([
  [401, 'bad_key'],
  [402, 'account_empty'],
  [429, 'rate_limited'],
]);

/** The code comes first: a spend limit is a 429 too. */
export const causeOfRefusal = (status: number, code = ''): CarrierCause =>
  BY_CODE.get(code) ?? BY_STATUS.get(status) ?? 'rejected';

const SAYS_STOP = /\bSTOP\b|\bopt(ed)?[- ]?out\b|\bunsubscribed\b/i;

/** In a report, 40300 also stands for troubles of routing and content. Only its words tell. */
export function causeOfReport(error: { code: string; title: string; detail: string }): CarrierCause {
  const cause = BY_CODE.get(error.code) ?? 'rejected';
  return cause === 'carrier_opt_out' && !SAYS_STOP.test(`${error.title} ${error.detail}`)
    ? 'rejected'
    : cause;
}
