import { APIError } from 'telnyx';

/** Refusals that are about the account or its set-up, so that the next dial would meet them too. */
export type AccountTrouble = 'rate_limited' | 'channel_limit' | 'bad_key' | 'no_funds' | 'bad_setup';

/** 'unsure' is the only failure after which the request may still have taken effect. */
export type FailureKind =
  AccountTrouble | 'unsure' | 'ended' | 'not_answered' | 'no_such_call' | 'invalid_number' | 'refused';

export interface Failure {
  result: FailureKind;
  /** The status, code and title. Telnyx's `detail` may quote numbers and text, so it is left out. */
  error: string;
}

const BY_CODE = new Map<string, FailureKind>([
  ['90018', 'ended'],
  ['90015', 'no_such_call'],
  ['90034', 'not_answered'],
  ['90041', 'channel_limit'],
  ['90042', 'channel_limit'],
  ['90043', 'channel_limit'],
  ['90103', 'rate_limited'],
  ['20100', 'no_funds'],
  ['20012', 'no_funds'],
  ['10009', 'bad_key'],
  ['10015', 'bad_setup'],
]);

interface WireError {
  code?: string;
  title?: string;
  source?: { pointer?: string };
}

export function readFailure(error: unknown): Failure {
  const status = error instanceof APIError ? (error.status as number | undefined) : undefined;
  if (!status) return { result: 'unsure', error: 'no reply' };
  const first = ((error as APIError).error as { errors?: WireError[] } | undefined)?.errors?.[0] ?? {};
  return {
    result: kindOf(status, first),
    error: [status, first.code, first.title].filter(Boolean).join(' '),
  };
}

function kindOf(status: number, { code, source }: WireError): FailureKind {
  if (status >= 500 || status === 408 || status === 409) return 'unsure';
  if (status === 429) return 'rate_limited';
  if (status === 401) return 'bad_key';
  if (code === '10016') return source?.pointer === '/from' ? 'bad_setup' : 'invalid_number';
  return BY_CODE.get(String(code)) ?? 'refused';
}
