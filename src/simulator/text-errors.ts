import type Telnyx from 'telnyx';
import { ApiError } from './errors';
import type { FinalStatus, TextQuirks } from './text-record';

/**
 * How Telnyx refuses a send: the HTTP status, or the quirk that decides it, then the code and the title. Only the
 * statuses of a spend limit and of the two about countries are documented or reported; the rest are guesses.
 */
const SEND_ERRORS = {
  opted_out: ['blockedSend', '40300', 'Blocked due to STOP message'],
  too_large: [400, '40302', 'Message too large'],
  invalid_from: [400, '40305', "Invalid 'from' address"],
  no_alpha_sender: ['countryRefusal', '40306', 'Alpha sender not configured'],
  country_not_allowed: ['countryRefusal', '40309', 'Invalid destination region'],
  invalid_to: [400, '40310', "Invalid 'to' address"],
  profile_disabled: [403, '40312', 'Messaging profile is disabled'],
  messaging_disabled: [403, '40314', 'Messaging disabled on account'],
  queue_full: [403, '40318', 'Message queue full'],
  spend_limit: [429, '40333', 'Messaging profile spend limit reached'],
  no_funds: [403, '20100', 'Insufficient funds'],
} as const;

export type SendError = keyof typeof SEND_ERRORS;

export function refuseText(name: SendError, quirks: TextQuirks): ApiError {
  const [status, code, title] = SEND_ERRORS[name];
  return new ApiError(typeof status === 'number' ? status : Number(quirks[status]), code, title);
}

type WireError = NonNullable<Telnyx.OutboundMessagePayload['errors']>[number];

const ending = (
  status: FinalStatus,
  code: string,
  title: string,
): { status: FinalStatus; error: WireError } => ({
  status,
  error: { code, title },
});

/** How a text that Telnyx took can fail in `message.finalized`. */
export const REPORT_ERRORS = {
  landline: ending('delivery_failed', '40001', 'Not routable'),
  spam_for_now: ending('delivery_failed', '40002', 'Blocked as spam - temporary'),
  spam_for_good: ending('delivery_failed', '40003', 'Blocked as spam - permanent'),
  no_10dlc: ending('delivery_failed', '40010', 'Not 10DLC registered'),
  upstream_limit: ending('delivery_failed', '40011', 'Too many requests'),
  expired_in_queue: ending('expired', '40014', 'Message expired in queue'),
  t_mobile_limit: ending('delivery_failed', '40016', 'T-Mobile 10DLC sending limit reached'),
  att_limit: ending('delivery_failed', '40018', 'AT&T 10DLC sending limit reached'),
  opted_out: ending('sending_failed', '40300', 'Blocked due to STOP message'),
  /** The code of a STOP, for something else. */
  unreachable: ending('delivery_failed', '40300', 'Destination unreachable'),
  toll_free_unverified: ending('delivery_failed', '40329', 'Toll-free number is not verified'),
};

export type ReportError = keyof typeof REPORT_ERRORS;

export const isReportError = (name: string): name is ReportError => name in REPORT_ERRORS;
