import { randomUUID } from 'node:crypto';
import { type Job, Worker } from 'bullmq';
import { Pool } from 'pg';
import { CALLER_ID } from '../../test/support/phones';
import { type CallEvent, dials, events, redis, setting, telnyx, texts, type Work } from './shared';

const SECOND_MS = 1000 / Number(setting('RINGTRUE_TIME_SCALE'));
const SWEEP_MS = 60 * SECOND_MS;
const CLEAN_UP_MS = 120 * SECOND_MS;

const db = new Pool({ connectionString: setting('DATABASE_URL'), max: 16 });

async function dial(to: string, message: string): Promise<void> {
  const id = randomUUID();
  await db.query("INSERT INTO baseline_calls (id, phone, message, state) VALUES ($1, $2, $3, 'dialing')", [
    id,
    to,
    message,
  ]);
  const { data } = await telnyx.calls.dial({
    connection_id: setting('TELNYX_CONNECTION_ID'),
    from: CALLER_ID,
    to,
    answering_machine_detection: 'detect',
    client_state: btoa(id),
  });
  const controlId = data?.call_control_id ?? '';
  await db.query('UPDATE baseline_calls SET control_id = $2 WHERE id = $1', [id, controlId]);
  await events.add('clean-up', { do: 'clean_up', controlId }, { delay: CLEAN_UP_MS });
}

const PER_PART = 5000;

async function text(to: string, message: string): Promise<void> {
  const id = randomUUID();
  await db.query(
    "INSERT INTO baseline_texts SELECT $1, $2, $3, 'sending' FROM baseline_wallet WHERE balance > 0",
    [id, to, message],
  );
  const { data } = await telnyx.messages.send({ from: CALLER_ID, to, text: message });
  await db.query("UPDATE baseline_texts SET state = 'sent', message_id = $2 WHERE id = $1", [id, data?.id]);
}

/** A report that comes before its send's reply is stored fails, and its job is tried again. */
async function charge({ id, parts }: CallEvent['payload']): Promise<void> {
  const { rowCount } = await db.query(
    `WITH reported AS (UPDATE baseline_texts SET state = 'delivered' WHERE message_id = $1 RETURNING id),
     charged AS (INSERT INTO baseline_charges SELECT id, $2 FROM reported RETURNING amount)
     UPDATE baseline_wallet SET balance = balance - amount FROM charged`,
    [id, parts * PER_PART],
  );
  if (rowCount === 0) throw new Error('the text is not known yet');
}

const STATE_AFTER: Record<string, string> = {
  'call.answered': 'answered',
  'call.machine.detection.ended': 'speaking',
  'call.speak.ended': 'spoken',
  'call.hangup': 'ended',
};

async function handle({ event_type, payload }: CallEvent): Promise<void> {
  if (event_type === 'message.finalized') return charge(payload);
  const state = STATE_AFTER[event_type];
  if (!state) return;
  const {
    rows: [call],
  } = await db.query<{ message: string }>(
    `UPDATE baseline_calls SET state = $2, settled_at = CASE WHEN $2 = 'ended' THEN now() END
     WHERE id = $1 AND settled_at IS NULL RETURNING message`,
    [atob(payload.client_state), state],
  );
  if (!call) return;
  if (state === 'speaking')
    await telnyx.calls.actions.speak(payload.call_control_id, { payload: call.message, voice: 'female' });
  if (state === 'spoken') await telnyx.calls.actions.hangup(payload.call_control_id, {});
}

async function close(controlId: string): Promise<boolean> {
  const { rowCount } = await db.query(
    "UPDATE baseline_calls SET state = 'ended', settled_at = now() WHERE control_id = $1 AND settled_at IS NULL",
    [controlId],
  );
  return rowCount === 1;
}

async function sweep(): Promise<void> {
  const { rows } = await db.query<{ id: string }>(
    'SELECT control_id AS id FROM baseline_calls WHERE settled_at IS NULL AND control_id IS NOT NULL',
  );
  await Promise.all(
    rows.map(async ({ id }) => {
      if ((await telnyx.calls.retrieveStatus(id)).data?.end_time) await close(id);
    }),
  );
}

async function perform({ data: work }: Job<Work>): Promise<void> {
  if (work.do === 'dial') await dial(work.to, work.message);
  else if (work.do === 'text') await text(work.to, work.message);
  else if (work.do === 'handle') await handle(work.event);
  else if (work.do === 'sweep') await sweep();
  else if (await close(work.controlId)) await telnyx.calls.actions.hangup(work.controlId, {});
}

const limiter = { max: Number(setting('DIALS_PER_SECOND')), duration: 1000 };
new Worker(dials.name, perform, { connection: redis, concurrency: 10, limiter });
new Worker(texts.name, perform, { connection: redis, concurrency: 50 });
new Worker(events.name, perform, { connection: redis, concurrency: 50 });
void events.upsertJobScheduler('sweep', { every: SWEEP_MS }, { data: { do: 'sweep' } });
