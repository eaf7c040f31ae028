import { freePorts } from '../../src/local/processes';
import { startCarrier } from '../rig/carrier';
import { type Dialer, type Lab, readingsOf } from '../rig/lab';
import { compiled, startNode, untilReady } from '../rig/processes';
import { nthPhone, type Setup } from '../rig/ringtrue';

const SCHEMA = `
  CREATE TABLE baseline_calls (
    id uuid PRIMARY KEY, phone text NOT NULL, message text NOT NULL, state text NOT NULL,
    control_id text UNIQUE, settled_at timestamptz
  );
  CREATE TABLE baseline_texts (id uuid PRIMARY KEY, phone text NOT NULL, message text NOT NULL, state text NOT NULL, message_id text UNIQUE);
  CREATE TABLE baseline_charges (text_id uuid PRIMARY KEY, amount bigint NOT NULL, posted_at timestamptz NOT NULL DEFAULT now());
  CREATE TABLE baseline_wallet AS SELECT 900000000::bigint AS balance`;

/** The usual design, on the same services as Ringtrue and with a simulator of its own. */
export async function startBaseline(
  lab: Lab,
  { roles, dialsPerSecond = 30, ...plan }: Setup,
): Promise<Dialer & { text(count: number): Promise<unknown> }> {
  const { home, keep, db } = lab;
  await db.query(SCHEMA);
  const carrier = await startCarrier(lab, 'baseline', plan);
  const [port] = await freePorts(1);
  const url = `http://127.0.0.1:${port}`;
  const env = { ...lab.env, ...carrier.env, PORT: String(port), DIALS_PER_SECOND: String(dialsPerSecond) };
  if (!roles || roles.includes('worker'))
    keep(startNode(home, 'baseline-worker', [compiled('baseline/worker')], env));
  const web = keep(startNode(home, 'baseline-web', [compiled('baseline/web')], env));
  await untilReady(web, `${url}/readyz`);
  const webhookUrl = `${url}/webhook`;
  await carrier.ask('sendTo', [webhookUrl]);
  const start = (by: 'dial' | 'text', count: number, message: string): Promise<unknown> =>
    fetch(`${url}/campaigns`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ by, message, phones: Array.from({ length: count }, (_none, n) => nthPhone(n)) }),
    });
  return {
    ...readingsOf(db, 'baseline_calls'),
    carrier,
    webhookUrl,
    receivers: [web.pid],
    call: (count, message) => start('dial', count, message),
    text: (count) => start('text', count, 'The water is off.'),
  };
}
