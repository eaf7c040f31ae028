import { randomUUID } from 'node:crypto';

/** The body of a webhook. */
export function webhook(
  type: string,
  payload = {},
  { id = randomUUID(), at = new Date(), attempt = 1 } = {},
) {
  return {
    data: { record_type: 'event', id, event_type: type, occurred_at: at.toISOString(), payload },
    meta: { attempt },
  };
}

/** A `fate` for the simulator that loses these types of event, in the delivery log too if `unlogged`. */
export const losing =
  (types: string[], unlogged = false) =>
  (event) =>
    types.includes(event.event_type) ? { sendAfterSecs: [], unlogged } : undefined;
