import { randomUUID } from 'node:crypto';
import { oneRow } from '../../src/platform/db';
import { encodeMark } from '../../src/telnyx/client-state';
import { CALLER_ID } from '../../test/support/phones';
import { startBaseline } from '../baseline/start';
import { alternate, type Benchmark, median, percentile, type Run } from '../figures';
import { startCpuClock } from '../rig/cpu';
import { type Dialer, startLab } from '../rig/lab';
import { sendFlatOut, sendSteadily, signedRequest } from '../rig/load';
import { nthPhone, type Setup, startRingtrue } from '../rig/ringtrue';

const CALLS = 1000;

/**
 * Each design's receiver with no worker behind it, warmed up. The events belong to live calls and ask for no command.
 * The relay still matches them and clears its outbox, while the baseline's jobs only pile up.
 */
async function startReceivers(run: Run) {
  const lab = await startLab(run);
  const setup: Setup = { roles: ['relay'], callees: [] };
  const sides = { ours: await startRingtrue(lab, setup), baseline: await startBaseline(lab, setup) };
  const health = await fetch(new URL('/healthz', sides.ours.webhookUrl));
  const { installation } = (await health.json()) as { installation: string };
  await lab.db.query(
    `INSERT INTO calls (id, tenant_id, phone, caller_id, script, tariff, hold, control_id)
     SELECT 'call_' || n - 1, 'default', phone, $2, '{}', '{}', 0, 'v3:' || n - 1 FROM unnest($1::text[]) WITH ORDINALITY AS given (phone, n)`,
    [Array.from({ length: CALLS }, (_none, n) => nthPhone(n)), CALLER_ID],
  );

  let made = 0;
  function requestsFor(side: Dialer, count: number): Buffer[] {
    if (side === sides.ours) made += count;
    return Array.from({ length: count }, (_none, n) =>
      signedRequest(side, 'call.speak.started', {
        call_control_id: `v3:${n % CALLS}`,
        call_leg_id: randomUUID(),
        call_session_id: randomUUID(),
        connection_id: side.carrier.env.TELNYX_CONNECTION_ID,
        client_state: encodeMark({ installation, callId: `call_${n % CALLS}`, leg: 'main', step: 'message' }),
      }),
    );
  }
  async function assertStored(): Promise<void> {
    const { count } = await oneRow<{ count: number }>(lab.db, 'SELECT count(call_id) FROM events');
    if (count !== made)
      throw new Error(`${made} webhooks were acknowledged, and ${count} stored with their call.`);
  }
  for (const side of Object.values(sides)) await sendFlatOut(side, requestsFor(side, run.quick ? 300 : 4000));
  return { lab, sides, requestsFor, assertStored };
}

const PARTS = ['receiver', 'Postgres', 'Redis', 'load generator'];

export const webhooks: Benchmark = async (run) => {
  const { lab, sides, requestsFor, assertStored } = await startReceivers(run);
  const [rounds, count] = run.quick ? [1, 2000] : [5, 20_000];
  const medianOf = await alternate<Dialer, string>(rounds, sides, async (side) => {
    const requests = requestsFor(side, count);
    const cpuSince = await startCpuClock(lab, {
      receiver: side.receivers,
      Redis: [lab.services.redis?.pid() ?? NaN],
      'load generator': [process.pid],
    });
    return { rate: await sendFlatOut(side, requests), ...(await cpuSince(count / 1000)) };
  });
  await assertStored();
  const rate = medianOf('rate');
  return [
    { measure: 'Signed webhooks acknowledged', unit: '/s', ...rate, atLeast: rate.baseline * 2 },
    ...PARTS.map((part) => ({ measure: `CPU per webhook, ${part}`, unit: 'µs', ...medianOf(part) })),
  ];
};

export const acknowledgement: Benchmark = async (run) => {
  const { sides, requestsFor, assertStored } = await startReceivers(run);
  const medianOf = await alternate<Dialer, 'p50' | 'p99'>(run.quick ? 1 : 3, sides, async (side) => {
    const times = (await sendSteadily(side, requestsFor(side, run.quick ? 1000 : 3000), 1000)).map(
      ({ ms }) => ms,
    );
    return { p50: median(times), p99: percentile(times, 0.99) };
  });
  await assertStored();
  return [
    { measure: 'Acknowledgement at 1,000/s, median', unit: 'ms', ...medianOf('p50') },
    { measure: 'Acknowledgement at 1,000/s, p99', unit: 'ms', ...medianOf('p99'), atMost: 10 },
  ];
};
