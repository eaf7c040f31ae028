import { randomBytes } from 'node:crypto';
import { ApiError } from './errors';
import type { Quirks } from './quirks';
import type { Behaviour } from './world';

// Dials that Telnyx turns down although they are well formed.

/** The meaning of each of Telnyx's D-codes, and the API's own code where its documents give one. */
const D_CODES = {
  D1: ['Account channel limit exceeded', '90041'],
  D2: ['Outbound profile channel limit exceeded', '90042'],
  D3: ['Connection channel limit exceeded', '90043'],
  D22: ['Channel limit exceeded', '90041'],
  D7: ['Daily limit reached'],
  D39: ['Daily international spend limit reached'],
  D17: ['Account is blocked', '20100'],
  D15: ['Outbound profile is disabled'],
  D16: ['Connection is disabled'],
  D38: ['Connection has no outbound profile'],
  D60: ['Can not make calls to non-verified numbers at this account level'],
  D13: ['Dialed number is not included in whitelisted countries'],
  D24: ['Maximum destination rate exceeded'],
  D35: ['Caller number is invalid'],
  D36: ['Origination number belongs to another user'],
  D46: ['Caller id is invalid'],
  D49: ['Origination number is inbound only'],
  D51: ['Unverified origination number'],
  D54: ['Origination number has a bad reputation'],
  D11: ['Destination number is invalid'],
  D14: ['Dialed number is invalid'],
  D50: ['Dialed number is not a valid number'],
  D41: ['Destination prefix is barred'],
  D58: ['Destination number is barred'],
} satisfies Record<string, [meaning: string, documentedCode?: string]>;

export type DCode = keyof typeof D_CODES;

/** Refuses the dials that match. With neither `from` nor `to`, that is all of the account's. */
export interface Refusal {
  code: DCode;
  from?: string;
  /** A whole number, or how numbers begin: `+44` is a country. */
  to?: string;
}

/** Why a dial is refused, if it is, while `live` of the account's outbound channels are taken. */
export function refusalOf(
  { funded, refusals, channelLimit }: Behaviour,
  dial: { from: string; to: string },
  live: number,
): DCode | undefined {
  if (!funded) return 'D17';
  const rule = refusals.find(({ from = dial.from, to = '' }) => from === dial.from && dial.to.startsWith(to));
  return rule?.code ?? (live >= channelLimit ? 'D1' : undefined);
}

export class RefusedDial extends ApiError {
  constructor(
    private readonly dCode: DCode,
    private readonly shape: Quirks['refusalBody'],
  ) {
    const [meaning, documentedCode] = D_CODES[dCode];
    super(403, (shape === 'documented' && documentedCode) || '10010', meaning);
  }

  override get body(): object {
    const { dCode, shape, code, message } = this;
    const detail = `${message} ${dCode}. Check the settings of your account.`;
    if (shape === 'documented')
      return { errors: [code === '10010' ? { code, title: 'Forbidden', detail } : { code, title: message }] };
    return {
      // Nothing rings, and no later request or event knows this id.
      data: { call_control_id: `v3:${randomBytes(24).toString('base64url')}` },
      errors: [{ code: shape === 'numeric_code' ? Number(code) : code, title: null, detail }],
      telnyx_error: shape === 'detail_only' ? undefined : { error_code: dCode },
    };
  }
}
