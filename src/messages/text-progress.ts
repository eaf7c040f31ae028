import type { Timing } from '../platform/timing';
import type { DeliveryReport } from '../telnyx/message-events';
import type { SendReply } from '../telnyx/messaging';
import { because, type Explanation, senderFaultOf } from './causes';
import type { OutgoingText } from './outgoing';

// What the carrier's reply to a send, and then its reports, make of a text.

const NO_TROUBLE = { cause: null, reason: null };
/** A text that the recipient's network turns away for its rate is sent again after each of these pauses. */
const RESEND_AFTER_MINUTES = [1, 4, 15, 60, 240, 480, 720];

/**
 * For a text that has certainly not reached the phone. No later word of that send can be taken for the next one's.
 * A campaign's text waits as its contact, so that every rule is checked again before it goes.
 */
function queuedAgain(text: OutgoingText, why: Explanation, dueAt = text.dueAt): OutgoingText {
  const returnedAs = text.returnedAs.concat(text.messageId ?? []).slice(-RESEND_AFTER_MINUTES.length);
  return {
    ...text,
    ...why,
    state: text.campaignId ? 'withheld' : 'queued',
    dueAt,
    returnedAs,
    sentAt: null,
    messageId: null,
    reference: null,
  };
}

export function afterReply(text: OutgoingText, reply: SendReply, retryAt: Date): OutgoingText {
  // A report has come first, and says more.
  if (text.messageId) return text;
  if (reply.result === 'accepted') {
    const { messageId, parts = text.parts } = reply;
    return { ...text, ...NO_TROUBLE, state: 'sent', messageId, parts };
  }
  if (reply.result === 'unsent') return queuedAgain(text, because('not_now'));
  if (reply.result === 'unsure') return { ...text, ...because('no_reply', reply.error), state: 'unknown' };

  const why = because(reply.cause, reply.error);
  if (senderFaultOf(why)) return queuedAgain(text, why);
  if (why.cause === 'rate_limited') return queuedAgain(text, why, retryAt);
  return { ...text, ...why, state: why.cause === 'carrier_opt_out' ? 'blocked' : 'failed' };
}

export function afterReport(text: OutgoingText, report: DeliveryReport, now: number): OutgoingText {
  const { messageId, delivery, cost } = report;
  // `message.sent` may come after `message.finalized`, and nothing takes a delivery back.
  if ((delivery === 'sent' && text.messageId) || text.state === 'delivered')
    return text.carrierCost === null && cost !== null ? { ...text, carrierCost: cost } : text;

  const parts = text.messageId ? text.parts : report.parts;
  const known = { ...text, state: delivery, messageId, parts, carrierCost: cost ?? text.carrierCost };
  if (delivery === 'sent' || delivery === 'delivered' || delivery === 'unconfirmed')
    return { ...known, ...NO_TROUBLE };

  const why = because(
    report.cause ?? (delivery === 'blocked' ? 'carrier_opt_out' : 'rejected'),
    report.error,
  );
  if (senderFaultOf(why)) return queuedAgain(known, why);
  const minutes = why.cause === 'rate_limited' && RESEND_AFTER_MINUTES[text.returnedAs.length];
  if (minutes) return queuedAgain(known, why, new Date(now + minutes * 60_000));
  return { ...known, ...why };
}

/** What the passing of time makes of a text. One whose sender died may have gone, and Telnyx cannot tell a resend from a new one. */
export function afterWaiting(text: OutgoingText, now: number, timing: Timing): OutgoingText {
  const waitedMs = now - (text.sentAt?.getTime() ?? 0);
  if (text.state === 'sending') {
    if (waitedMs < timing.requestMs + timing.marginMs) return text;
    return afterWaiting({ ...text, ...because('no_reply'), state: 'unknown' }, now, timing);
  }
  const mayHear = (text.state === 'sent' || text.state === 'unknown') && waitedMs < timing.reportMs;
  return text.awaited && !mayHear ? { ...text, awaited: false } : text;
}
