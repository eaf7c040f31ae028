import { USUAL_OPT_OUT_KEY } from '../conversation/callback-script';
import { keyOf } from '../conversation/facts';
import { SPEECH_STEPS, transferTargets } from '../conversation/script';
import { settleCall } from '../scheduler/settle';
import { scriptFor } from '../conversation/scripting';
import { getCampaign } from '../campaigns/store';
import type { Context } from '../context';
import { honourOptOuts, STORED_EVENT, type StoredEvent } from '../events/store';
import { ratesFor } from '../ledger/rates';
import { asJson, type Db, firstRow, oneRow, rows } from '../platform/db';
import { partiesOf } from '../telnyx/former-events';
import { recordOptOut } from '../permission/do-not-call';
import { DEFAULT_TENANT } from '../tenants/tenants';

// Calls that were made after the backup, put together again from their events.

export interface MissedCalls {
  /** Entered as attempts on the backup's contacts, and charged. */
  added: number;
  /** Callbacks, and calls of campaigns that the backup does not hold. Only their opt-outs are taken. */
  unplaced: number;
}

type Logged = StoredEvent & { body: Buffer };

interface Contact {
  campaignId: string;
  line: number;
  phone: string;
  cells: string[];
}

/** Oldest first, since what came of one attempt decides whether its contact could have had another. */
export async function foldInMissedCalls(context: Context, since: Date): Promise<MissedCalls> {
  const { db } = context;
  const calls = await rows<{ id: string; known: boolean }>(
    db,
    `SELECT call_id AS id, EXISTS (SELECT FROM calls WHERE id = call_id) AS known FROM events
     WHERE received_at >= $1 AND call_id IS NOT NULL GROUP BY call_id ORDER BY min(occurred_at)`,
    [since],
  );
  const missed = { added: 0, unplaced: 0 };
  for (const { id, known } of calls) {
    context.draining.signal.throwIfAborted();
    const events = await rows<Logged>(
      db,
      `SELECT ${STORED_EVENT}, body FROM events WHERE call_id = $1 ORDER BY occurred_at`,
      [id],
    );
    const fate = known ? undefined : await place(context, id, events);
    if (fate) missed[fate]++;
    if (fate === 'unplaced') continue;
    await inferCommands(db, id);
    await honourOptOuts(db, events);
    await settleCall(context, id);
  }
  return missed;
}

/** An event that carries a step's mark shows that the step's command was accepted. */
async function inferCommands(db: Db, callId: string): Promise<void> {
  await rows(
    db,
    `INSERT INTO call_commands (call_id, step, sends, first_sent_at, last_sent_at, result)
     SELECT call_id, meaning ->> 'step', 1, min(occurred_at), min(occurred_at), 'accepted'
     FROM events WHERE call_id = $1 AND meaning ->> 'step' = ANY ($2) GROUP BY 1, 2
     ON CONFLICT DO NOTHING`,
    [callId, ['dial', 'transfer', ...SPEECH_STEPS]],
  );
}

async function place(context: Context, callId: string, events: Logged[]): Promise<keyof MissedCalls> {
  const main = events.filter(({ leg }) => leg === 'main');
  const [parties] = main.flatMap(({ body }) => partiesOf(body) ?? []);
  if (!parties) return 'unplaced';
  const inbound = main.some(({ meaning }) => 'step' in meaning && meaning.step === 'answer');
  const [ours, theirs] = inbound ? [parties.to, parties.from] : [parties.from, parties.to];

  // Of several campaigns that were due to ring this number from that caller id, the oldest is taken.
  const contact = inbound
    ? undefined
    : await firstRow<Contact>(
        context.db,
        `SELECT id AS "campaignId", line, phone, cells FROM campaigns JOIN contacts ON campaign_id = id COLLATE "C"
         WHERE campaigns.state = 'paused' AND definition -> 'from' ? $1 AND phone = $2 AND contacts.state IN ('new', 'later')
         ORDER BY started_at, line LIMIT 1`,
        [ours, theirs],
      );
  if (contact && (await addCall(context, callId, contact, ours))) return 'added';
  await honourLikelyOptOuts(context, main, ours, theirs);
  return 'unplaced';
}

/** The row goes in as settled and never placed, so that settling it is a correction: no hold, and no overdraft. */
async function addCall(
  { db, settings }: Context,
  id: string,
  contact: Contact,
  callerId: string,
): Promise<boolean> {
  const { tenantId, definition, columns } = await getCampaign(db, contact.campaignId);
  const script = scriptFor(definition, columns ?? [], contact.cells, settings.timing);
  const targets = transferTargets(script);
  const rates = await ratesFor(db, tenantId, [contact.phone, ...targets]);
  const tariff = {
    main: rates.get(contact.phone),
    transfers: Object.fromEntries(targets.map((to) => [to, rates.get(to)])),
  };
  if (!tariff.main) return false;

  await rows(
    db,
    `INSERT INTO calls (id, tenant_id, campaign_id, line, phone, caller_id, script, tariff, hold, placed, outcome,
       admitted_at, dialed_at, settled_at)
     SELECT $1, $2, $3, $4, $5, $6, $7, $8, 0, false, 'cancelled', min(occurred_at), min(occurred_at), max(occurred_at)
     FROM events WHERE call_id = $1`,
    [id, tenantId, contact.campaignId, contact.line, contact.phone, callerId, asJson(script), asJson(tariff)],
  );
  return true;
}

/** The call's script is lost. A key counts as an opt-out if it is the usual one, or is one in any of the tenant's campaigns. */
async function honourLikelyOptOuts(
  { db }: Context,
  events: Logged[],
  ours: string,
  phone: string,
): Promise<void> {
  for (const { meaning, leg, occurredAt: at } of events) {
    const digit = meaning.kind !== 'text' && meaning.kind !== 'text_report' && keyOf({ ...meaning, leg });
    if (!digit) continue;
    const { tenantId, optsOut } = await oneRow<{ tenantId: string; optsOut: boolean }>(
      db,
      `SELECT owner AS "tenantId", EXISTS (
         SELECT FROM campaigns WHERE tenant_id = owner AND definition -> 'keys' -> $3::text ->> 'opt_out' = 'true'
       ) AS "optsOut"
       FROM coalesce((SELECT tenant_id FROM tenant_numbers WHERE phone = $1), $2) AS owner`,
      [ours, DEFAULT_TENANT, digit],
    );
    if (optsOut || digit === USUAL_OPT_OUT_KEY)
      await recordOptOut(db, { tenantId, phone, source: 'key', at });
  }
}
