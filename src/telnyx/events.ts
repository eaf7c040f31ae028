import { z } from 'zod';
import { storable } from '../platform/db';
import { type CallHappening, type Payload, readCallHappening, textOf } from './call-events';
import { decodeMark, type Mark } from './client-state';
import { type DeliveryReport, type InboundText, readDeliveryReport, readInboundText } from './message-events';

export interface LegIds {
  controlId?: string | undefined;
  legId?: string | undefined;
  sessionId?: string | undefined;
}

export type CallMeaning = CallHappening & LegIds & { step?: string | undefined };
export type Meaning = CallMeaning | (LegIds & (DeliveryReport | { kind: 'text' }));

/** One event of the carrier, from a webhook or from its delivery log. */
export interface CarrierEvent {
  /** What makes two events the same one. */
  key: string;
  id: string;
  type: string;
  occurredAt: Date;
  mark: Mark | undefined;
  meaning: Meaning;
  /** Kept in a row of its own, so it is no part of the meaning. */
  text?: InboundText;
  body: Buffer;
}

const MAX_ID_LENGTH = 256;
const name = z.string().min(1).max(MAX_ID_LENGTH).transform(storable);

// Unknown types, fields and values are all accepted: only what storage itself needs is demanded.
const envelope = z.compile(
  z.object({
    data: z.object({
      id: name,
      event_type: name,
      occurred_at: z.iso
        .datetime({ offset: true })
        .transform((text) => new Date(text))
        .refine((date) => date.getTime() >= 0 && date.getUTCFullYear() < 10_000),
      payload: z.custom<Payload>((value) => typeof value === 'object' && value !== null),
    }),
  }),
);

export function readLegIds(wire: {
  call_control_id?: unknown;
  call_leg_id?: unknown;
  call_session_id?: unknown;
}): LegIds {
  const id = (value: unknown): string | undefined =>
    storable(textOf(value).slice(0, MAX_ID_LENGTH)) || undefined;
  return {
    controlId: id(wire.call_control_id),
    legId: id(wire.call_leg_id),
    sessionId: id(wire.call_session_id),
  };
}

export class MalformedEvent extends Error {}

/** `postedTo` is the URL that a webhook came to. */
export function readEvent(body: Buffer, installation: string, postedTo?: string): CarrierEvent {
  const parsed = envelope.safeParse(parseJson(body));
  if (!parsed.success) {
    const field = parsed.error.issues[0]?.path.join('.') || 'data';
    throw new MalformedEvent(`${field} is missing or malformed; is the webhook API version set to 2?`);
  }
  const { id, event_type: type, occurred_at: occurredAt, payload } = parsed.data.data;
  // Filled in rather than spread, which is slow enough to show in the relay's profile.
  const event: CarrierEvent = {
    key: id,
    id,
    type,
    occurredAt,
    mark: undefined,
    meaning: { kind: 'text' },
    body,
  };
  if (type === 'message.received') {
    event.text = readInboundText(payload, id, occurredAt);
    event.key = `message:${event.text.id}`;
  } else if (type === 'message.sent' || type === 'message.finalized') {
    event.meaning = readDeliveryReport(payload, occurredAt, postedTo);
  } else {
    event.mark = decodeMark(payload.client_state, installation);
    event.meaning = Object.assign(readCallHappening(type, payload), readLegIds(payload), {
      step: event.mark?.step,
    });
  }
  return event;
}

function parseJson(body: Buffer): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    throw new MalformedEvent('the body is not JSON');
  }
}
