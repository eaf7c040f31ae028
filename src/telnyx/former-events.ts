import { z } from 'zod';
import { type CarrierEvent, readEvent } from './events';

// Events of calls that an earlier installation made, as a restored database meets them in the delivery log.

const wire = z.object({
  data: z.object({
    payload: z.object({
      client_state: z.string().catch(''),
      from: z.string().catch(''),
      to: z.string().catch(''),
    }),
  }),
});

const payloadOf = (body: Buffer): z.output<typeof wire>['data']['payload'] =>
  wire.parse(JSON.parse(body.toString())).data.payload;

/** Reads an event as the installation that marked it would. A backup cannot know every id that came after it. */
export function readAsItsOwner(body: Buffer): CarrierEvent {
  const mark = Buffer.from(payloadOf(body).client_state, 'base64').toString();
  return readEvent(body, /^\["ringtrue","(\w+)"/.exec(mark)?.[1] ?? '');
}

export function partiesOf(body: Buffer): { from: string; to: string } | undefined {
  const { from, to } = payloadOf(body);
  return from && to ? { from, to } : undefined;
}
