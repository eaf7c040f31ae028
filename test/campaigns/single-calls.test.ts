import { audit } from '../../src/operations/audit/audit';
import { admit } from '../billing/by-hand';
import { newTenant, RATE_HEADER } from '../billing/support';
import { webhook } from '../support/events';
import { CALLER_ID, phone, phones } from '../support/phones';
import { LISTENER, withRig } from '../support/rig';
import { until } from '../support/wait';

const ONE_CHANNEL = { env: { RINGTRUE_MAX_CHANNELS: '1' }, behaviour: { everyCallee: LISTENER } };

async function call(rig, to, more = {}) {
  const script = { from: CALLER_ID, message: 'Ready.', calling_hours: 'any', retry: { max_attempts: 1 } };
  return (await rig.api.send('POST', '/calls', { ...script, to, ...more })).id;
}
const rung = (rig) => rig.simulator.record.legs.map(({ to }) => to);
const standing = async (rig, id) =>
  (await rig.sql('SELECT state, waiting_for FROM campaigns WHERE id = $1', [id]))[0];
const waitsFor = (rig, id, cause) =>
  until(async () => (await standing(rig, id)).waiting_for === cause, `a wait for ${cause}`);
const outcomeOf = async (rig, id) => Object.keys((await rig.finished(id)).totals.outcomes).join();

/** Takes the only channel with a call that nothing will end but the returned function. */
async function occupy(rig) {
  await rig.sql(
    `INSERT INTO calls (id, tenant_id, phone, caller_id, script, tariff, hold, dialed_at, admitted_at)
     VALUES ('occupier', 'default', $1, $2, '{}', '{}', 0, now(), now() + interval '1 hour')`,
    [phone(99), CALLER_ID],
  );
  return () => rig.sql(`DELETE FROM calls WHERE id = 'occupier'`);
}

test("calls that wait for a channel say so, and go in order: the urgent first, and another tenant's in turn", () =>
  withRig(ONE_CHANNEL, async (rig) => {
    const free = await occupy(rig);
    const tenant = await newTenant(rig, { balance: '20' });
    const ids = [];
    for (const to of phones(10)) ids.push(await call(rig, to));
    ids.push(await call(rig, phone(20), { urgent: true }));
    ids.push(await call(rig, phone(30), { tenant: tenant.id, from: tenant.number }));
    for (const id of ids) await waitsFor(rig, id, 'channels');
    await free();

    for (const id of ids) expect(await outcomeOf(rig, id)).toBe('delivered');
    expect(rung(rig).filter((to) => to !== phone(30))).toEqual([phone(20), ...phones(10)]);
    expect(rung(rig).indexOf(phone(30))).toBeLessThan(3);
    expect(rig.simulator.record.peakLive).toBe(1);
    expect(await audit(rig.context.db)).toEqual([]);
  }));

test('a call far back in the queue can be cancelled, paused or overtaken by its end', () =>
  withRig(ONE_CHANNEL, async (rig) => {
    const free = await occupy(rig);
    const [first, cancelled, paused, expired] = [
      await call(rig, phone(0)),
      await call(rig, phone(1)),
      await call(rig, phone(2)),
      await call(rig, phone(3), { end_at: '+4s' }),
    ];
    await waitsFor(rig, expired, 'channels');
    await rig.api.send('POST', `/campaigns/${cancelled}/cancel`);
    await rig.api.send('POST', `/campaigns/${paused}/pause`);
    expect([await outcomeOf(rig, cancelled), await outcomeOf(rig, expired)]).toEqual([
      'cancelled',
      'expired',
    ]);

    await free();
    await rig.finished(first);
    expect([rung(rig), (await standing(rig, paused)).state]).toEqual([[phone(0)], 'paused']);
    await rig.api.send('POST', `/campaigns/${paused}/resume`);
    expect(await outcomeOf(rig, paused)).toBe('delivered');
  }));

test('a call that waits for its start or for funds holds up no other', () =>
  withRig({ env: { RINGTRUE_ACTIVATION_USD: '0' }, behaviour: { everyCallee: LISTENER } }, async (rig) => {
    const tenant = await newTenant(rig);
    const later = await call(rig, phone(0), { start_at: '2999-01-01T00:00:00Z' });
    const unfunded = await call(rig, phone(1), { tenant: tenant.id, from: tenant.number });
    await waitsFor(rig, unfunded, 'funds');
    expect(await outcomeOf(rig, await call(rig, phone(2)))).toBe('delivered');
    await tenant.topUp('5', 'first');
    expect(await outcomeOf(rig, unfunded)).toBe('delivered');
    expect(await standing(rig, later)).toEqual({ state: 'scheduled', waiting_for: 'start' });
    expect(rung(rig)).toEqual([phone(2), phone(1)]);
  }));

test('a call that the balance cannot cover does not hold up a cheaper one behind it', () =>
  withRig({ ...ONE_CHANNEL, env: { ...ONE_CHANNEL.env, RINGTRUE_ACTIVATION_USD: '0' } }, async (rig) => {
    const free = await occupy(rig);
    const tenant = await newTenant(rig, { balance: '1' });
    await tenant.importRates(`${RATE_HEADER}\n1,0.01,60,60,0\n${phone(0).slice(1)},50,60,60,0\n`);
    const own = { tenant: tenant.id, from: tenant.number };
    const [dear, cheap] = [await call(rig, phone(0), own), await call(rig, phone(1), own)];
    await waitsFor(rig, cheap, 'channels');
    await free();
    expect(await outcomeOf(rig, cheap)).toBe('delivered');
    await waitsFor(rig, dear, 'funds');
  }));

test('a busy number is rung again when its retry is due', () =>
  withRig(
    { behaviour: { callee: (_to, attempt) => (attempt === 1 ? { is: 'busy' } : LISTENER) } },
    async (rig) => {
      const id = await call(rig, phone(0), { retry: { max_attempts: 2, after: { busy: '1s' } } });
      expect(await outcomeOf(rig, id)).toBe('delivered');
      const [busy, again] = await rig.calls();
      expect(again.admitted_at - busy.settled_at).toBeGreaterThanOrEqual(1000);
    },
  ));

test('a late event that changes the outcome ends the wait for a retry', () =>
  withRig({ behaviour: { everyCallee: { is: 'busy' } } }, async (rig) => {
    const id = await call(rig, phone(0), { retry: { max_attempts: 2, after: { busy: '1h' } } });
    await waitsFor(rig, id, 'retry');
    const [{ control_id, dialed_at }] = await rig.calls();
    await rig.post(webhook('call.answered', { call_control_id: control_id }, { at: dialed_at }));
    // They answered and heard nothing, for which this call has no retry.
    expect(await outcomeOf(rig, id)).toBe('failed');
    expect(rung(rig)).toEqual([phone(0)]);
  }));

test('a call whose worker died between its admission and its workflow is rung once', () =>
  withRig({ roles: ['relay', 'api'], behaviour: { everyCallee: LISTENER } }, async (rig) => {
    const id = await call(rig, phone(0));
    expect((await admit(rig.context, id)).callIds).toHaveLength(1);
    await rig.restart(undefined, ['relay', 'api', 'worker']);
    expect(await outcomeOf(rig, id)).toBe('delivered');
    expect(rung(rig)).toEqual([phone(0)]);
  }));
