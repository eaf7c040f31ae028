import { audit } from '../../src/operations/audit/audit';
import { listen } from '../../src/platform/http';
import { connectTelnyx } from '../../src/telnyx/client';
import { CALLER_ID, phone } from '../support/phones';
import { LISTENER, startRig } from '../support/rig';
import { sleep, until } from '../support/wait';

let rig, behaviour;
beforeAll(async () => {
  rig = await startRig({
    timeScale: 40,
    timing: { lateEventsMs: 1500, marginMs: 1000, requestMs: 1000, probeMs: 500 },
  });
  ({ behaviour } = rig.simulator);
  behaviour.quirks.ringingIsListed = false;
});
beforeEach(() => Object.assign(behaviour, { everyCallee: LISTENER, apiFault: undefined, fate: undefined }));
afterAll(async () => {
  const breaches = await audit(rig.context.db);
  await rig.stop();
  expect(breaches).toEqual([]);
});

const rings = (to) => rig.simulator.record.legs.filter((leg) => leg.to === to).length;
const callsTo = async (to) => (await rig.calls()).filter((call) => call.phone === to);

test("a campaign's last row and a single call outlast a long outage, and are each rung once after it", async () => {
  behaviour.down = true;
  const id = await rig.start([phone(0)], { ring_secs: 5 });
  await rig.api.send('POST', '/calls', {
    to: phone(1),
    from: CALLER_ID,
    message: 'Your order is ready.',
    calling_hours: 'any',
    ring_secs: 5,
    retry: { max_attempts: 1 },
  });
  await until(
    async () => (await rig.calls()).filter((call) => call.settled_at).length === 2,
    'both to be given up',
  );
  // Longer than a result with missing events is otherwise waited for.
  await sleep(2500);
  expect(await rig.sql('SELECT FROM campaigns WHERE finished_at IS NOT NULL')).toEqual([]);

  behaviour.down = false;
  expect((await rig.finished(id)).totals).toMatchObject({ dials: 1, outcomes: { delivered: 1 } });
  await until(
    async () => (await callsTo(phone(1))).at(-1).outcome === 'delivered',
    'the single call',
    10_000,
  );
  expect([rings(phone(0)), rings(phone(1))]).toEqual([1, 1]);
});

test.each([
  [1, phone(2)],
  [2, phone(3)],
])(
  'a call that rang and left no trace counts, says so, and is repeated only within a cap of %i',
  async (cap, to) => {
    let latest;
    Object.assign(behaviour, {
      everyCallee: { is: 'busy' },
      // The first send of each dial places the call. Telnyx declines the resends.
      apiFault: (operation, body) => {
        if (operation !== 'dial') return undefined;
        const first = body.command_id !== latest;
        latest = body.command_id;
        return first ? 'lost_reply' : 'server_error';
      },
      fate: () => ({ sendAfterSecs: [], unlogged: true }),
    });
    const rows = await rig.run([to], { ring_secs: 5, retry: { max_attempts: cap, after: { failed: '0s' } } });
    expect(rows).toMatchObject([
      { outcome: 'failed', attempts: String(cap), reason: expect.stringContaining('may have rung') },
    ]);
    expect(rings(to)).toBe(cap);
    expect((await callsTo(to)).map(({ placed }) => placed)).toEqual(Array(cap).fill(true));
  },
);

test('a send that reaches no server is declined, and one whose reply is lost is not', async () => {
  const { settings, installation } = rig.context;
  const gone = await listen(() => undefined, { host: '127.0.0.1', port: 0, setting: 'the test' });
  await gone.stop();
  const declinedAt = async (url) =>
    (await connectTelnyx({ ...settings, TELNYX_BASE_URL: url }, installation).status('v3:none')).declined;
  expect(await declinedAt(gone.url)).toBe(true);
  for (const [fault, declined] of [
    ['server_error', true],
    ['lost_reply', false],
    ['gateway_timeout', false],
  ]) {
    behaviour.apiFault = () => fault;
    expect(await declinedAt(settings.TELNYX_BASE_URL)).toBe(declined);
  }
});
