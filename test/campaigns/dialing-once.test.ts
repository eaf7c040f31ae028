import { admit } from '../billing/by-hand';
import { startCallScheduler } from '../../src/scheduler/call-scheduler';
import { QUIRKS } from '../../src/simulator/quirks';
import { losing } from '../support/events';
import { phone, phones } from '../support/phones';
import { LISTENER, startRig, withRig } from '../support/rig';
import { sleep, until } from '../support/wait';

describe('a dial whose reply is lost', () => {
  let rig;
  let next = 0;
  beforeAll(async () => {
    // Nothing shows a call until the test has it answered, so the dial is always sent a second time.
    const behaviour = { everyCallee: { ...LISTENER, ringSecs: 119 }, fate: losing(['call.initiated'], true) };
    rig = await startRig({ timeScale: 5, behaviour });
    rig.simulator.behaviour.quirks.ringingIsListed = false;
  });
  afterAll(() => rig.stop());

  /** Dials one number, whose dial requests meet these faults in turn. */
  async function dialWith(faults) {
    const { behaviour, record, exchange } = rig.simulator;
    const [to, before] = [phone(next++), record.requests.dial ?? 0];
    const legs = () => record.legs.filter((leg) => leg.to === to);
    behaviour.apiFault = (operation) => (operation === 'dial' ? faults.shift() : undefined);
    const id = await rig.start([to], {
      message: 'Hello.',
      ring_secs: 120,
      retry: { max_attempts: 3, after: { failed: '0s' } },
    });
    await until(() => record.requests.dial >= before + 2, 'the second dial request');
    exchange.legs.get(legs()[0].controlId).answer();
    await rig.finished(id);
    return {
      row: (await rig.exported(id))[0],
      legs: legs(),
      calls: (await rig.calls()).filter((call) => call.phone === to),
    };
  }

  test.each([
    ...QUIRKS.duplicateDial.map((duplicateDial) => [['lost_reply'], duplicateDial]),
    [['gateway_timeout'], 'first_ids'],
    [['lost_reply', 'rate_limited'], 'first_ids'],
    [['server_error'], 'first_ids'],
  ])('%j, where a duplicate dial gets %s, is one call and one attempt', async (faults, duplicateDial) => {
    rig.simulator.behaviour.quirks.duplicateDial = duplicateDial;
    const { row, legs, calls } = await dialWith([...faults]);
    expect(legs).toHaveLength(1);
    expect(calls).toMatchObject([{ placed: true, control_id: legs[0].controlId }]);
    expect(row).toMatchObject({ outcome: 'delivered', attempts: '1' });
  });

  test('a dial that was definitely refused costs no attempt', async () => {
    const { row, legs, calls } = await dialWith(['rate_limited']);
    expect(calls.map((call) => call.placed)).toEqual([false, true]);
    expect(legs).toHaveLength(1);
    expect(row).toMatchObject({ outcome: 'delivered', attempts: '1' });
  });
});

test('8 schedulers over 200 contacts make 200 dials to 200 numbers', () =>
  withRig(
    { timeScale: 50, env: { RINGTRUE_MAX_CHANNELS: '10' }, behaviour: { everyCallee: { is: 'busy' } } },
    async (rig) => {
      const others = Array.from({ length: 7 }, () => startCallScheduler(rig.context));
      await rig.run(phones(200)).finally(() => Promise.all(others.map((one) => one.stop())));
      expect(rig.simulator.record.legs.map((leg) => leg.to).sort()).toEqual(phones(200).sort());
      expect(rig.simulator.record.peakLive).toBeLessThanOrEqual(10);
    },
  ));

test('on 2 channels, busy, unanswered, rejected and refused dials with each hangup sent twice hold no channel', () => {
  const kinds = ['busy', 'no_answer', 'rejected', 'invalid', 'congestion'];
  const refused = new Set([phone(1), phone(6)]);
  const behaviour = {
    callee: (to) => ({ is: kinds[phones(10).indexOf(to) % 5] }),
    fate: (event) => (event.event_type === 'call.hangup' ? { sendAfterSecs: [0, 0] } : undefined),
    apiFault: (operation, body) =>
      operation === 'dial' && refused.delete(body.to) ? 'rate_limited' : undefined,
  };
  return withRig(
    {
      behaviour,
      env: { RINGTRUE_MAX_CHANNELS: '2' },
      timing: { watchMs: 3_600_000, reconcileMs: 3_600_000 },
    },
    async (rig) => {
      const outcomes = (await rig.run(phones(10), { ring_secs: 10 })).map((row) => row.outcome);
      const expected = ['busy', 'no_answer', 'rejected', 'invalid_number', 'failed'];
      expect(outcomes).toEqual([...expected, ...expected]);
      expect(rig.simulator.record).toMatchObject({ peakLive: 2, requests: { dial: 12 } });
      expect(
        await rig.sql('SELECT id FROM calls WHERE settled_at IS NULL UNION SELECT call_id FROM ledger_holds'),
      ).toEqual([]);
      await until(async () => (await rig.context.redis.scard('active_calls')) === 0);
    },
  );
});

test('a pause after 20 of 50, a restart and two resumes dial each once', () =>
  withRig({ timeScale: 40, behaviour: { everyCallee: LISTENER } }, async (rig) => {
    const { legs } = rig.simulator.record;
    const id = await rig.start(phones(50));
    await until(() => legs.length >= 20);
    await rig.api.send('POST', `/campaigns/${id}/pause`);
    await until(async () => (await rig.api.get(`/campaigns/${id}`)).totals.live === 0);
    const dialed = legs.length;

    await rig.restart();
    await sleep(1500);
    expect(legs).toHaveLength(dialed);
    expect(await rig.api.get(`/campaigns/${id}`)).toMatchObject({
      state: 'paused',
      totals: { remaining: 50 - dialed },
    });

    await Promise.all([1, 2].map(() => rig.api.send('POST', `/campaigns/${id}/resume`)));
    expect(await rig.finished(id)).toMatchObject({
      state: 'finished',
      totals: { dials: 50, outcomes: { delivered: 50 } },
    });
    expect(legs.map((leg) => leg.to).sort()).toEqual(phones(50).sort());
  }));

test('a cancelled campaign lets its live calls end, and closes the rest', () =>
  withRig({ behaviour: { everyCallee: LISTENER } }, async (rig) => {
    const id = await rig.start(phones(50), { max_channels: 2 });
    await until(() => rig.simulator.record.legs.length >= 2);
    await rig.api.send('POST', `/campaigns/${id}/cancel`);
    const { state, totals } = await rig.finished(id);
    const dialed = rig.simulator.record.legs.length;
    expect([state, totals.outcomes]).toEqual(['cancelled', { delivered: dialed, cancelled: 50 - dialed }]);
    expect(rig.simulator.record.peakLive).toBe(2);
    await expect(rig.api.send('POST', `/campaigns/${id}/resume`)).rejects.toThrow('it is cancelled');
  }));

test('calls admitted before a worker went down are checked again before they are dialed', () =>
  withRig({ roles: ['relay', 'api'], behaviour: { everyCallee: LISTENER } }, async (rig) => {
    const id = await rig.start(phones(3));
    expect((await admit(rig.context, id)).callIds).toHaveLength(3);
    await rig.sql(`INSERT INTO do_not_call (phone, source) VALUES ($1, 'operator')`, [phone(0)]);
    await rig.sql(`UPDATE calls SET dial_by = now() WHERE phone = $1`, [phone(1)]);

    await rig.restart(undefined, ['relay', 'api', 'worker']);
    await rig.finished(id);
    expect((await rig.exported(id)).map((row) => [row.outcome, row.attempts])).toEqual([
      ['suppressed', '0'],
      ['delivered', '1'],
      ['delivered', '1'],
    ]);
    const withdrawn = (await rig.calls()).filter((call) => !call.placed).map((call) => call.reason);
    expect(withdrawn).toEqual([
      'It was not dialed: on the do-not-call list.',
      'It was not dialed: its time to be called has passed.',
    ]);
  }));

test('the dial rate spaces dials out', () =>
  withRig(
    {
      env: { RINGTRUE_DIALS_PER_SECOND: '5', RINGTRUE_MAX_CHANNELS: '20' },
      behaviour: { everyCallee: { is: 'busy' } },
    },
    async (rig) => {
      const startedAt = Date.now();
      await rig.run(phones(15));
      rig.simulator.record.legs.forEach((leg, nth) =>
        expect(leg.startedAt - startedAt).toBeGreaterThanOrEqual(nth * 200 - 20),
      );
    },
  ));
