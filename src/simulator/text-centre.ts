import { randomUUID } from 'node:crypto';
import { SegmentedMessage } from 'sms-segments-calculator';
import type Telnyx from 'telnyx';
import { chanceFrom, weighted } from './chance';
import { ApiError, demand } from './errors';
import { costOf, inboundPayload, outboundPayload, textTime } from './text-payloads';
import {
  type FinalStatus,
  type ReceivedText,
  type TextRecord,
  textQuirks,
  type TextsRecord,
} from './text-record';
import type { Webhooks } from './webhooks';
import type { World } from './world';

const SHARED_PROFILE = '40000000-0000-4000-8000-000000000001';
const MAX_PARTS = 10;
const BLOCKED = { code: '40300', title: 'Blocked due to STOP message' };

/** Telnyx acts on these only as the whole message. */
const KEYWORDS = [
  ['STOP', /^(stop|stop ?all|unsubscribe|cancel|end|quit)$/i],
  ['START', /^(start|unstop)$/i],
  ['HELP', /^help$/i],
] as const;

/** The simulated carrier's messaging: texts from people, texts to them, and its own opt-out list. */
export class TextCentre {
  readonly record: TextsRecord = { received: [], sent: [], blocked: [] };
  /** Reports and answers that are still to come. */
  underWay = 0;
  quirks = textQuirks();
  /** The messaging profile of each of the account's numbers. Those that are not named share one. */
  readonly profiles = new Map<string, string>();
  /** Decides a sent text's end, ahead of the seed. */
  statusOf?: (text: TextRecord) => FinalStatus | undefined;
  /** What the recipient of a delivered text writes back. */
  answerTo?: (text: TextRecord) => string | undefined;
  /** By profile and person: the number that got their STOP. */
  private readonly optOuts = new Map<string, string>();

  constructor(
    private readonly world: World,
    private readonly webhooks: Webhooks,
  ) {}

  profileOf(phone: string): string {
    return this.profiles.get(phone) ?? SHARED_PROFILE;
  }

  /** Someone texts one of the account's numbers. */
  receive(given: { from: string; to: string; text: string; at?: number }): ReceivedText {
    demand(given, 'from', 'to', 'text');
    const answeredAs = KEYWORDS.find(([, pattern]) => pattern.test(given.text.trim()))?.[0];
    const text: ReceivedText = { ...recordOf(given), answeredAs, resentAs: [] };
    const person = `${this.profileOf(text.to)} ${text.from}`;
    if (answeredAs === 'STOP') this.optOuts.set(person, text.to);
    if (answeredAs === 'START' && this.optOuts.get(person) === text.to) this.optOuts.delete(person);
    this.record.received.push(text);
    this.announce(text, `received ${this.record.received.length}`);
    return text;
  }

  /** The sender's carrier hands a text over again, in a new event. The webhook faults repeat one under its own event id. */
  redeliver(text: ReceivedText, { keepsId = this.quirks.redeliveryKeepsId, afterSecs = 1 } = {}): string {
    const again = keepsId ? text : { ...text, id: randomUUID(), at: text.at + afterSecs * 1000 };
    if (!keepsId) text.resentAs.push(again.id);
    this.announce(again, `again ${this.world.record.webhooks.made}`);
    return again.id;
  }

  private announce(text: ReceivedText, label: string): void {
    const payload = { ...inboundPayload(text, this.profileOf(text.to)), cost: this.costOf(text) };
    this.webhooks.emit({
      type: 'message.received',
      payload,
      occurredAt: textTime(Date.now()),
      url: undefined,
      label,
    });
  }

  /** There is no idempotency: each request that passes is another SMS. */
  send(body: Telnyx.MessageSendParams): Telnyx.MessageSendResponse {
    demand(body, 'from', 'to', 'text');
    const text = recordOf({ from: String(body.from), to: String(body.to), text: String(body.text) });
    const profile = this.profileOf(text.from);
    const isE164 = (phone: string): boolean => /^\+[1-9]\d{6,14}$/.test(phone);
    if (!isE164(text.from)) throw new ApiError(400, '40305', "Invalid 'from' address", '/from');
    if (!isE164(text.to)) throw new ApiError(400, '40310', "Invalid 'to' address", '/to');
    if (text.parts > MAX_PARTS) throw new ApiError(400, '40302', 'Message too large', '/text');
    if (!this.world.behaviour.funded) throw new ApiError(403, '20100', 'Insufficient funds');

    if (this.optOuts.has(`${profile} ${text.to}`)) {
      this.record.blocked.push(text);
      if (this.quirks.blockedSend !== 'finalized')
        throw new ApiError(this.quirks.blockedSend, BLOCKED.code, BLOCKED.title);
      const payload = { ...outboundPayload(text, profile, 'sending_failed'), errors: [BLOCKED] };
      this.report('message.finalized', payload, body.webhook_url, `blocked ${this.record.blocked.length}`);
    } else {
      this.deliver(text, profile, body.webhook_url);
    }
    return { data: outboundPayload(text, profile, 'queued') };
  }

  private deliver(text: TextRecord, profile: string, url: string | undefined): void {
    const label = `sent ${this.record.sent.length}`;
    const roll = chanceFrom(this.world.seed, 'text to', text.to)('status');
    const status =
      this.statusOf?.(text) ?? weighted(roll, { delivered: 94, delivery_unconfirmed: 3, delivery_failed: 3 });
    this.record.sent.push({ ...text, status });

    const passedOn = status !== 'sending_failed' && status !== 'expired';
    const errors = status === 'delivery_failed' ? [{ code: '40001', title: 'Not routable' }] : [];
    const final = {
      ...outboundPayload(text, profile, status),
      errors,
      cost: passedOn ? this.costOf(text) : null,
    };
    const steps = [
      () => passedOn && this.report('message.sent', outboundPayload(text, profile, 'sent'), url, label),
      () => this.report('message.finalized', final, url, label),
    ];
    if (this.quirks.finalizedBeforeSent) steps.reverse();
    steps.forEach((step, index) => this.after(1 + index, step));

    const answer = status === 'delivered' && this.answerTo?.(text);
    if (answer) this.after(3, () => this.receive({ from: text.to, to: text.from, text: answer }));
  }

  private after(secs: number, step: () => unknown): void {
    this.underWay++;
    this.world.clock.after(secs, () => {
      step();
      this.underWay--;
    });
  }

  private report(
    type: string,
    payload: Telnyx.OutboundMessagePayload,
    url: string | undefined,
    label: string,
  ): void {
    this.webhooks.emit({ type, payload, occurredAt: textTime(Date.now()), url, label: `${label} ${type}` });
  }

  private costOf(text: TextRecord): ReturnType<typeof costOf> | null {
    return this.quirks.costIsKnown ? costOf(text) : null;
  }
}

function recordOf({
  from,
  to,
  text,
  at = Date.now(),
}: {
  from: string;
  to: string;
  text: string;
  at?: number;
}): TextRecord {
  return { id: randomUUID(), from, to, text, at, parts: new SegmentedMessage(text).segmentsCount };
}
