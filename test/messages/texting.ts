import { randomUUID } from 'node:crypto';
import { apiClient } from '../../src/cli/api-client';
import { createApiKey } from '../../src/tenants/api-keys';
import { phone } from '../support/phones';
import { until } from '../support/wait';

let tenants = 0;

/** A `message.received` webhook. Each call makes a new event and, unless `id` is given, a new message. */
export function inbound({ id = randomUUID(), from, to, text, at = Date.now(), ...rest }) {
  const received_at = new Date(at).toISOString();
  const parties = { from: { phone_number: from }, to: [{ phone_number: to }] };
  return {
    data: {
      id: randomUUID(),
      event_type: 'message.received',
      occurred_at: new Date().toISOString(),
      payload: { id, ...parties, text, parts: 1, cost: null, received_at, ...rest },
    },
  };
}

/** A prepaid tenant with a number of its own, USD 20, and texts to +1 at USD 0.01 a part. */
export async function newTenant(rig, keywords = {}) {
  const [id, number] = [`tenant-${++tenants}`, phone(1000 + tenants)];
  await rig.api.send('POST', '/tenants', { id, numbers: [number] });
  await rig.api.send('POST', `/tenants/${id}/topups`, { amount: '20', reference: id });
  await rig.sql(
    "INSERT INTO rates (tenant_id, prefix, per_minute, first_secs, next_secs, per_sms) VALUES ($1, '1', 7000, 60, 60, 10000)",
    [id],
  );
  const api = apiClient({ ...rig.endpoint, key: (await createApiKey(rig.context.db, id, id)).secret });
  for (const [keyword, reply] of Object.entries(keywords))
    await api.send('PUT', `/keywords/${encodeURIComponent(keyword)}`, { reply });
  return {
    id,
    number,
    api,
    /** Posts a text to the tenant's number, and gives its message id once it is acknowledged. */
    async gets(from, text, more = {}) {
      const event = inbound({ from, to: number, text, ...more });
      expect((await rig.post(event)).status).toBe(200);
      return event.data.payload.id;
    },
    /** Oldest first. */
    messages: async (query = {}) => (await api.list('/messages', query)).reverse(),
    outgoing: async () => (await api.list('/messages/outgoing')).reverse(),
    optedOut: async () => (await api.list('/do-not-call')).map((entry) => entry.phone).sort(),
    balance: async () => (await api.get(`/tenants/${id}`)).balance,
    adjust: (amount) =>
      rig.api.send('POST', `/tenants/${id}/adjustments`, { amount, reference: randomUUID(), reason: 'test' }),
    /** What the carrier really sent for it. */
    sent: () => rig.simulator.messaging.record.sent.filter(({ from }) => from === number),
  };
}

/** Waits until every text has been handled, every reply has been tried, and its delivery reported. */
export function settled(rig) {
  return until(
    async () => {
      const made = rig.simulator.record.webhooks.made;
      const idle = () => rig.simulator.webhooks.pending === 0 && rig.simulator.messaging.underWay === 0;
      if (!idle()) return false;
      const open = await rig.sql(
        `SELECT FROM messages WHERE handled_at IS NULL
       UNION ALL SELECT FROM outgoing_texts WHERE state IN ('queued', 'sending') UNION ALL SELECT FROM event_outbox`,
      );
      return open.length === 0 && idle() && made === rig.simulator.record.webhooks.made;
    },
    'texts to settle',
    30_000,
  );
}
