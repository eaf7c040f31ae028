import fc from 'fast-check';
import { post } from '../../src/ledger/postings';
import { keepUsage, usageOf } from '../../src/ledger/usage';
import { CALLER_ID, phone } from '../support/phones';
import { withRig } from '../support/rig';

const START = Date.parse('2026-03-01T00:00:00Z');
const MINUTE = 60_000;
// Often on the edge of a quarter of an hour.
const time = fc
  .tuple(fc.integer({ min: 0, max: 8 }), fc.constantFrom(0, 0, 1, -1, 7 * MINUTE))
  .map(([quarter, off]) => START + quarter * 15 * MINUTE + off);
const price = fc.integer({ min: 1, max: 90_000 });
const step = fc.oneof(
  fc.record({ do: fc.constant('call'), at: time, price, cost: fc.option(price), placed: fc.boolean() }),
  fc.record({ do: fc.constant('text'), at: time, price }),
  fc.record({ do: fc.constant('correct'), nth: fc.nat(), price, cost: price }),
  fc.record({ do: fc.constant('turn away'), at: time }),
  fc.record({
    do: fc.constant('reprice'),
    nth: fc.nat(),
    at: time,
    price: fc.option(price, { nil: 0, freq: 2 }),
  }),
  fc.record({ do: fc.constant('keep') }),
);
const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);

function expectedUsage({ calls, texts, repricings }, from = 0, to = Infinity) {
  const within = ({ at }) => at >= from && at < to;
  const placed = calls.filter((call) => call.placed && within(call));
  const costed = placed.filter(({ cost }) => cost !== null);
  return {
    calls: placed.length,
    talkSecs: placed.length * 7,
    callCharges: sum(placed, ({ price }) => price),
    costedCalls: costed.length,
    carrierCost: sum(costed, ({ cost }) => cost),
    margin: sum(costed, ({ price, cost }) => price - cost),
    messages:
      texts.filter(within).length +
      sum(repricings.filter(within), ({ from, to }) => Math.sign(to) - Math.sign(from)),
    messageCharges:
      sum(texts.filter(within), ({ price }) => price) +
      sum(repricings.filter(within), ({ from, to }) => to - from),
  };
}

test("usage for any period equals the tenant's calls and texts, whenever it was last counted", () =>
  withRig({ roles: ['api'] }, async (rig) => {
    const { db } = rig.context;
    let serial = 0;
    const bound = fc.option(time, { nil: undefined });
    const periods = fc.array(fc.tuple(bound, bound), { minLength: 5 });
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 30 }), periods, async (steps, asked) => {
        const tenant = `tenant-${++serial}`;
        await rig.api.send('POST', '/tenants', { id: tenant });
        const made = { calls: [], texts: [], repricings: [] };
        for (const next of steps) {
          const id = `made_${++serial}`;
          const call = made.calls[next.nth % made.calls.length];
          const text = made.texts[next.nth % made.texts.length];
          if (next.do === 'call') {
            made.calls.push({ ...next, id });
            await rig.sql(
              `INSERT INTO calls (id, tenant_id, phone, caller_id, script, tariff, hold, admitted_at, settled_at, talk_secs, price, carrier_cost, placed)
               VALUES ($1, $2, $3, $4, '{}', '{}', 0, $5, now(), 7, $6, $7, $8)`,
              [id, tenant, phone(1), CALLER_ID, new Date(next.at), next.price, next.cost, next.placed],
            );
          } else if (next.do === 'text') {
            made.texts.push({ ...next, id, charged: next.price });
            await rig.sql(
              `INSERT INTO ledger_postings (key, tenant_id, kind, debit, credit, amount, subject, posted_at)
               VALUES ($1, $2, 'message', 'wallet', 'revenue', $3, 'text:' || $1, $4)`,
              [id, tenant, next.price, new Date(next.at)],
            );
          } else if (next.do === 'reprice' && text && text.charged !== next.price) {
            const sides = next.price > text.charged ? ['wallet', 'revenue'] : ['revenue', 'wallet'];
            await rig.sql(
              `INSERT INTO ledger_postings (key, tenant_id, kind, debit, credit, amount, subject, posted_at)
               VALUES ($1, $2, 'correction', $3, $4, $5, $6, $7)`,
              [
                id,
                tenant,
                ...sides,
                Math.abs(next.price - text.charged),
                `text:${text.id}`,
                new Date(next.at),
              ],
            );
            made.repricings.push({ at: next.at, from: text.charged, to: next.price });
            text.charged = next.price;
          } else if (next.do === 'turn away') {
            await rig.sql(
              `INSERT INTO calls (id, tenant_id, direction, phone, caller_id, script, tariff, hold, admitted_at, settled_at, outcome)
               VALUES ($1, $2, 'inbound', $3, $4, '{}', '{}', 0, $5, now(), 'rejected')`,
              [id, tenant, phone(1), CALLER_ID, new Date(next.at)],
            );
          } else if (next.do === 'correct' && call) {
            Object.assign(call, { price: next.price, cost: next.cost });
            await rig.sql('UPDATE calls SET price = $2, carrier_cost = $3 WHERE id = $1', [
              call.id,
              call.price,
              call.cost,
            ]);
          } else while ((await keepUsage(db)) === 'more');
        }
        await post(db, [
          {
            key: tenant,
            tenantId: tenant,
            kind: 'top_up',
            debit: 'funding',
            credit: 'wallet',
            amount: 5,
            subject: tenant,
          },
        ]);
        for (const [from, to] of asked.filter(([from = 0, to = Infinity]) => from < to))
          expect(await usageOf(db, tenant, { from: from && new Date(from), to: to && new Date(to) })).toEqual(
            expectedUsage(made, from, to),
          );
      }),
      { seed: 7, numRuns: 30 },
    );
    while ((await keepUsage(db)) === 'more');
    expect(await rig.sql('SELECT FROM stale_usage')).toEqual([]);
  }));
