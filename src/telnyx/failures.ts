import { APIError } from 'telnyx';
import { z } from 'zod';

/** Refusals that are about the account or its set-up, so that any next dial would meet them too. */
export type AccountTrouble =
  'rate_limited' | 'channel_limit' | 'bad_key' | 'no_funds' | 'spend_limit' | 'account_level' | 'bad_setup';

/** Refusals that only some dials meet: those to a country, from a caller id, or to one number. */
export type RouteTrouble = 'country_not_allowed' | 'international_spend' | 'caller_id_refused' | 'price_cap';

/** 'unsure' is the only failure after which the request may still have taken effect. */
export type FailureKind =
  | AccountTrouble
  | RouteTrouble
  | 'unsure'
  | 'ended'
  | 'not_answered'
  | 'no_such_call'
  | 'invalid_number'
  | 'refused';

export interface Failure {
  result: FailureKind;
  /** The status, code and title. Telnyx's `detail` may quote numbers and text, so it is left out. */
  error: string;
  status?: number | undefined;
  code?: string | undefined;
  /** The request never left, or Telnyx itself answered that it had failed. Silence and timeouts say neither. */
  declined?: boolean;
}

const CODES: Partial<Record<FailureKind, string[]>> = {
  ended: ['90018'],
  no_such_call: ['90015'],
  not_answered: ['90034'],
  rate_limited: ['90103'],
  channel_limit: ['90041', '90042', '90043', 'D1', 'D2', 'D3', 'D22'],
  bad_key: ['10009'],
  no_funds: ['20100', '20012', 'D17'],
  spend_limit: ['D7'],
  account_level: ['D60'],
  bad_setup: ['10015', 'D15', 'D16', 'D38'],
  country_not_allowed: ['D13'],
  international_spend: ['D39'],
  price_cap: ['D24'],
  caller_id_refused: ['D35', 'D36', 'D46', 'D49', 'D51', 'D54'],
  invalid_number: ['D11', 'D14', 'D50', 'D41', 'D58'],
};

const BY_CODE = new Map(
  Object.entries(CODES).flatMap(([kind, codes]) => codes.map((code) => [code, kind as FailureKind] as const)),
);

const text = z.string().optional().catch(undefined);
const wireError = z.object({
  code: z
    .union([z.string(), z.number().transform(String)])
    .optional()
    .catch(undefined),
  title: text,
  detail: text,
  source: z.object({ pointer: text }).optional().catch(undefined),
});
const wireBody = z
  .object({
    errors: z.array(wireError).catch([]),
    telnyx_error: z.object({ error_code: text }).optional().catch(undefined),
  })
  .catch({ errors: [] });

const NO_CONNECTION = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN'];

function neverLeft(error: unknown): boolean {
  const { code, cause } = (error ?? {}) as { code?: string; cause?: unknown };
  return NO_CONNECTION.includes(code ?? '') || (cause !== undefined && neverLeft(cause));
}

export function readFailure(error: unknown): Failure {
  const status = error instanceof APIError ? (error.status as number | undefined) : undefined;
  if (!status) return { result: 'unsure', error: 'no reply', declined: neverLeft(error) };

  const { errors, telnyx_error } = wireBody.parse((error as APIError).error);
  const { code, title, detail, source } = errors[0] ?? {};
  // Every refused dial has the code 10010. Its cause is a D-code, in a field of its own or only in the detail.
  const dCode = /\bD\d{1,3}\b/.exec(telnyx_error?.error_code ?? detail ?? '')?.[0];
  return {
    result: kindOf(status, dCode, code, source?.pointer),
    error: [status, code, dCode, title].filter(Boolean).join(' '),
    status,
    code,
    declined: status !== 408 && status <= 503,
  };
}

function kindOf(status: number, dCode = '', code = '', pointer = ''): FailureKind {
  if (status >= 500 || status === 408 || status === 409) return 'unsure';
  if (status === 429) return 'rate_limited';
  if (status === 401) return 'bad_key';
  if (code === '10016') return pointer === '/from' ? 'caller_id_refused' : 'invalid_number';
  return BY_CODE.get(dCode) ?? BY_CODE.get(code) ?? 'refused';
}
