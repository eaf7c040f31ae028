import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { oneRow, rows } from '../../src/platform/db';
import { type Benchmark, median, percentile } from '../figures';
import { type Lab, startLab } from '../rig/lab';
import { sendFlatOut, sendSteadily, signedRequest } from '../rig/load';
import { waitFor } from '../rig/processes';
import { nthPhone, type Ringtrue, startRingtrue } from '../rig/ringtrue';

interface Text {
  id: string;
  request: Buffer;
}

const NUMBERS = { busy: '+12125550199', quiet: '+12155550199' };
type Tenant = keyof typeof NUMBERS;

const RATES = 'prefix,per_minute,first_secs,next_secs,per_sms\n1,0.01,60,60,0.005\n';

async function startGateway(lab: Lab): Promise<Ringtrue> {
  const ringtrue = await startRingtrue(lab, { callees: [] });
  for (const [id, number] of Object.entries(NUMBERS)) {
    await ringtrue.api.send('POST', '/tenants', { id, numbers: [number] });
    await ringtrue.api.send('PUT', `/tenants/${id}/rates`, Readable.from([RATES]));
    await ringtrue.api.send('POST', `/tenants/${id}/topups`, { amount: '900', reference: id });
  }
  await deliver(lab, ringtrue, 'busy', textsTo(ringtrue, 'busy', 1000));
  return ringtrue;
}

function textsTo(ringtrue: Ringtrue, tenant: Tenant, count: number): Text[] {
  return Array.from({ length: count }, (_none, n) => {
    const id = randomUUID();
    const request = signedRequest(ringtrue, 'message.received', {
      record_type: 'message',
      id,
      type: 'SMS',
      direction: 'inbound',
      from: { phone_number: nthPhone(n), carrier: 'Simulated', line_type: 'Wireless' },
      to: [{ phone_number: NUMBERS[tenant], status: 'webhook_delivered' }],
      text: `Where is my order ${id}?`,
      parts: 1,
      media: [],
      errors: [],
      received_at: new Date(),
    });
    return { id, request };
  });
}

const requestsOf = (texts: Text[]): Buffer[] => texts.map(({ request }) => request);

function untilHandled({ db }: Lab, tenant: Tenant): Promise<void> {
  const unhandled = 'SELECT FROM messages WHERE tenant_id = $1 AND handled_at IS NULL ORDER BY seq LIMIT 1';
  return waitFor(
    'the texts to be handled',
    async () => (await rows(db, unhandled, [tenant])).length === 0,
    120,
    50,
  );
}

/** Sends the texts flat out, and gives how many were stored and charged per second. */
async function deliver(lab: Lab, ringtrue: Ringtrue, tenant: Tenant, texts: Text[]): Promise<number> {
  const startedAt = Date.now();
  await sendFlatOut(ringtrue, requestsOf(texts));
  await untilHandled(lab, tenant);
  const rate = (texts.length * 1000) / (Date.now() - startedAt);
  const { count } = await oneRow<{ count: number }>(
    lab.db,
    "SELECT count(*) FROM ledger_postings WHERE kind = 'message' AND tenant_id = $1 AND posted_at >= $2",
    [tenant, new Date(startedAt)],
  );
  if (count !== texts.length) throw new Error(`${texts.length} texts were sent, and ${count} charged.`);
  return rate;
}

export const messages: Benchmark = async (run) => {
  const lab = await startLab(run);
  const ringtrue = await startGateway(lab);
  const rates: number[] = [];
  for (let round = 0; round < (run.quick ? 1 : 3); round++)
    rates.push(await deliver(lab, ringtrue, 'busy', textsTo(ringtrue, 'busy', run.quick ? 2000 : 7000)));
  return [
    { measure: 'Inbound messages stored and charged', unit: '/s', value: median(rates), atLeast: 1700 },
  ];
};

const QUIET_PER_SECOND = 10;

export const flood: Benchmark = async (run) => {
  const lab = await startLab(run);
  const ringtrue = await startGateway(lab);
  const many = textsTo(ringtrue, 'busy', run.quick ? 3000 : 50_000);
  const few = textsTo(ringtrue, 'quiet', QUIET_PER_SECOND * 240);
  const over = new AbortController();
  const [rate, sent] = await Promise.all([
    deliver(lab, ringtrue, 'busy', many).finally(() => over.abort()),
    sendSteadily(ringtrue, requestsOf(few), QUIET_PER_SECOND, over.signal),
  ]);
  await untilHandled(lab, 'quiet');

  const charged = await rows<{ id: string; at: Date }>(
    lab.db,
    "SELECT subject AS id, posted_at AS at FROM ledger_postings WHERE tenant_id = 'quiet'",
  );
  const chargedAt = new Map<string | undefined, number>(charged.map(({ id, at }) => [id, at.getTime()]));
  const waits = sent.flatMap(({ dueAt }, n) => (chargedAt.get(few[n]?.id) ?? Infinity) - dueAt);
  return [
    { measure: `One tenant's flood of ${many.length}, stored and charged`, unit: '/s', value: rate },
    { measure: "Another's, from sent to charged, median", unit: 'ms', value: median(waits) },
    {
      measure: "Another's, from sent to charged, p99",
      unit: 'ms',
      value: percentile(waits, 0.99),
      atMost: 1000,
    },
  ];
};
