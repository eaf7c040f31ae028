import type { Context } from '../context';
import { queueTexts, type TextToSend } from '../messages/outgoing';
import { type Db, rows, transaction, type Tx } from '../platform/db';
import { hoursOf } from './definition';
import { nextWindow } from '../permission/hours';
import { callerIdFor, valuesOf } from '../conversation/scripting';
import { type Campaign, getCampaign } from './store';
import { fill } from '../conversation/template';

interface Unreached {
  campaignId: string;
  line: number;
  phone: string;
  cells: string[];
  zones: string;
  /** False if a late event has since shown otherwise, or has earned them another call. */
  unreached: boolean;
  provisionalUntil: Date | null;
}

const BATCH = 200;

/** When the text may go out: as a call could, and once no missing event can show that they were reached. */
function sendAt(contact: Unreached, campaign: Campaign, now: number, recheckMs: number): number | undefined {
  const { definition, state, endAt } = campaign;
  if (!contact.unreached || state === 'cancelled') return undefined;
  const from = Math.max(state === 'paused' ? now + recheckMs : now, contact.provisionalUntil?.getTime() ?? 0);
  const window = nextWindow(hoursOf(definition), contact.zones, from);
  return window && window.opensAt < (endAt?.getTime() ?? Infinity) ? window.opensAt : undefined;
}

function textTo(
  { line, phone, cells }: Unreached,
  { id, tenantId, definition, columns }: Campaign,
): TextToSend {
  return {
    key: `unreached:${id}:${line}`,
    tenantId,
    from: callerIdFor(definition.from, phone),
    to: phone,
    text: fill(definition.text_unreached ?? '', valuesOf(columns ?? [], cells)),
  };
}

/** Queues the campaign's text for a batch of the contacts that were closed without being reached. */
export function textUnreached({ db, settings }: Context): Promise<'more' | 'done'> {
  return transaction(db, async (tx) => {
    const now = Date.now();
    const due = await takeDue(tx, now);
    const campaigns = new Map<string, Campaign>();
    const texts: TextToSend[] = [];
    const later: { campaignId: string; line: number; at: Date }[] = [];
    for (const contact of due) {
      const { campaignId, line } = contact;
      const campaign = campaigns.get(campaignId) ?? (await getCampaign(tx, campaignId));
      campaigns.set(campaignId, campaign);
      const at = sendAt(contact, campaign, now, settings.timing.probeMs);
      if (at && at <= now) texts.push(textTo(contact, campaign));
      else if (at) later.push({ campaignId, line, at: new Date(at) });
    }
    await queueTexts(tx, texts);
    if (later.length > 0)
      await rows(
        tx,
        `INSERT INTO unreached_contacts (campaign_id, line, due_at)
         SELECT * FROM json_to_recordset($1) AS later ("campaignId" text, line integer, at timestamptz)`,
        [JSON.stringify(later)],
      );
    return due.length === BATCH ? 'more' : 'done';
  });
}

function takeDue(tx: Tx, now: number): Promise<Unreached[]> {
  return rows(
    tx,
    `WITH due AS (
       DELETE FROM unreached_contacts WHERE (campaign_id, line) IN (
         SELECT campaign_id, line FROM unreached_contacts WHERE due_at <= $1 ORDER BY due_at LIMIT ${BATCH} FOR UPDATE SKIP LOCKED)
       RETURNING campaign_id, line
     )
     SELECT campaign_id AS "campaignId", line, phone, cells, zones, state = 'done' AND is_unreached(outcome) AS unreached,
       (SELECT max(doubt_until) FROM calls WHERE campaign_id = due.campaign_id AND line = due.line) AS "provisionalUntil"
     FROM due JOIN contacts USING (campaign_id, line)`,
    [new Date(now)],
  );
}

/** Whether any text could go out now, or is on its way. */
export async function textsAreDue(db: Db): Promise<boolean> {
  const due = await rows(
    db,
    `SELECT FROM unreached_contacts WHERE due_at <= now()
     UNION ALL SELECT FROM outgoing_texts WHERE state = 'sending' OR (state = 'queued' AND due_at <= now())
     LIMIT 1`,
  );
  return due.length > 0;
}
