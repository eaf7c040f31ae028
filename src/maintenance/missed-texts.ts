import { randomUUID } from 'node:crypto';
import { matchReplies, recordReplies } from '../campaigns/replies';
import { firstStillQueued, queuedContactsWith } from '../campaigns/restored';
import { textKeyOf, type TextStep } from '../campaigns/steps';
import { textTo } from '../campaigns/text-words';
import type { Context } from '../context';
import { ratesFor } from '../ledger/rates';
import { insertTexts } from '../messages/campaign-texts';
import { MESSAGE, type Message } from '../messages/store';
import { rows, transaction } from '../platform/db';
import { reviseTexts } from '../scheduler/texts/results';
import { afterReport } from '../messages/text-progress';
import type { DeliveryReport } from '../telnyx/message-events';

// Campaigns' texts that were sent after the backup, put together again from their reports.

/** The reports on each text that is not on record, oldest text first. */
async function missedReports({ db }: Context, since: Date): Promise<[DeliveryReport, ...DeliveryReport[]][]> {
  const found = await rows<{ reports: [DeliveryReport] }>(
    db,
    `SELECT json_agg(meaning ORDER BY occurred_at) AS reports FROM events
     WHERE received_at >= $1 AND meaning ->> 'kind' = 'text_report'
       AND NOT EXISTS (SELECT FROM outgoing_texts WHERE message_id = meaning ->> 'messageId' COLLATE "C")
     GROUP BY meaning ->> 'messageId' ORDER BY min((meaning ->> 'acceptedAt')::bigint)`,
    [since],
  );
  return found.map(({ reports }) => reports);
}

/** Gives a function that enters those sent before a time as attempts on their contacts, so that calls can come in between. */
export async function missedTextsSince(
  context: Context,
  since: Date,
): Promise<(before: number) => Promise<void>> {
  const { db } = context;
  const missed = await missedReports(context, since);
  const queued = await queuedContactsWith(
    db,
    missed.map(([{ to }]) => to),
  );

  async function foldIn(reports: [DeliveryReport, ...DeliveryReport[]]): Promise<void> {
    const { from, to, text, parts, acceptedAt } = reports[0];
    const contact = await firstStillQueued(
      db,
      queued.get(to) ?? [],
      { ours: from, theirs: to },
      (step, campaign, cells) =>
        step.do === 'text' && text.startsWith(textTo(campaign, step.text, cells, { first: false })),
    );
    if (!contact) return;
    const { campaign, line, step, planned } = contact;
    const perPart = (await ratesFor(db, campaign.tenantId, [to])).get(to)?.perSms ?? 0;
    const key = textKeyOf(campaign.id, contact, planned as TextStep);
    const send = {
      state: 'sending',
      asks: Boolean(campaign.definition.replies),
      reference: randomUUID(),
      perPart,
      hold: 0,
    } as const;
    const entered = await transaction(db, (tx) =>
      insertTexts(tx, campaign, [{ key, line, step, from, to, text, parts, ...send }], new Date(acceptedAt)),
    );
    await reviseTexts(context, entered, (locked) =>
      reports.reduce((one, report) => afterReport(one, report, Date.now()), locked),
    );
  }

  let next = 0;
  return async (before) => {
    for (let reports = missed[next]; reports && reports[0].acceptedAt < before; reports = missed[++next]) {
      context.draining.signal.throwIfAborted();
      await foldIn(reports);
    }
  };
}

const REPLIES_AT_ONCE = 500;

/** A reply that was read from the log before the text that it answers has found no row. */
export async function matchMissedReplies({ db }: Context, since: Date): Promise<void> {
  for (let after = 0; ;) {
    const messages = await rows<Message>(
      db,
      `SELECT ${MESSAGE} FROM messages WHERE seq > $2 AND stored_at >= $1
         AND NOT EXISTS (SELECT FROM contact_replies WHERE message_id = id) ORDER BY seq LIMIT ${REPLIES_AT_ONCE}`,
      [since, after],
    );
    if (messages.length === 0) return;
    after = (messages.at(-1) as Message).seq;
    for (const tenantId of new Set(messages.map((message) => message.tenantId))) {
      const own = messages.filter((message) => message.tenantId === tenantId);
      await transaction(db, async (tx) => recordReplies(tx, await matchReplies(tx, tenantId, own)));
    }
  }
}
