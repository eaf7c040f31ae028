import { latestDialResults } from '../calls/admitted';
import { latestTextCauses } from '../messages/campaign-texts';
import type { OutgoingText } from '../messages/outgoing';
import { type AlertId, clearAlert, raiseAlert } from '../platform/alerts';
import { type Db, firstRow, oneRow, rows, type Tx } from '../platform/db';
import { requestReviews } from './reviews';

// A fault of one campaign, which its next call would meet too, pauses it rather than burning through its list.

const ALERTS = {
  playback: 'playback_failed',
  refusals: 'dials_refused',
  fault: 'campaign_fault',
  spam: 'texts_blocked',
} as const;
const REFUSALS_IN_A_ROW = 10;
/** One network may block what the others pass, so the blocks need not be in a row. */
const SPAM = { blocks: 10, among: 30 };

/** A campaign with nobody left to ring is left to finish. */
export async function pauseItself(
  tx: Tx,
  campaignId: string,
  cause: keyof typeof ALERTS,
  explanation: string,
): Promise<void> {
  const paused = await firstRow(
    tx,
    `UPDATE campaigns SET state = 'paused', waiting_for = $2, waiting_until = NULL
     WHERE id = $1 AND state IN ('scheduled', 'running', 'waiting') AND (
       $2 = 'fault' OR
       EXISTS (SELECT FROM contacts WHERE campaign_id = $1 AND state = 'new')
       OR EXISTS (SELECT FROM contacts WHERE campaign_id = $1 AND state = 'later'))
     RETURNING 1`,
    [campaignId, cause],
  );
  if (!paused) return;
  await requestReviews(tx, [campaignId]);
  const alert = { kind: ALERTS[cause], subject: campaignId };
  await clearAlert(tx, alert);
  await raiseAlert(tx, {
    ...alert,
    message: `Campaign ${campaignId} is paused: ${explanation}, then resume it.`,
  });
}

async function lastPausedFor(tx: Tx, campaignId: string, cause: keyof typeof ALERTS): Promise<Date> {
  const { since } = await oneRow<{ since: Date }>(
    tx,
    `SELECT coalesce(max(raised_at), 'epoch') AS since FROM alerts WHERE kind = $1 AND subject = $2`,
    [ALERTS[cause], campaignId],
  );
  return since;
}

/** Going on would get the sending number itself blocked. `blocked` is the campaign's latest text to meet a block. */
export async function pauseIfBlockedAsSpam(
  tx: Tx,
  blocked: OutgoingText & { campaignId: string },
): Promise<void> {
  const causes = await latestTextCauses(
    tx,
    blocked,
    await lastPausedFor(tx, blocked.campaignId, 'spam'),
    SPAM.among,
  );
  const blocks = causes.filter((cause) => cause === 'spam_block').length;
  if (blocks < SPAM.blocks) return;
  await pauseItself(
    tx,
    blocked.campaignId,
    'spam',
    `carriers blocked ${blocks} of its last ${causes.length} texts as spam. Check its words and links against what the sending number is registered for`,
  );
}

/** One refused dial may be about its number. A run of them, since the last such pause, is about the campaign. */
export async function pauseIfAlwaysRefused(tx: Tx, campaignId: string, error: string): Promise<void> {
  const since = await lastPausedFor(tx, campaignId, 'refusals');
  const latest = await latestDialResults(tx, campaignId, since, REFUSALS_IN_A_ROW);
  if (latest.filter((result) => result === 'refused').length < REFUSALS_IN_A_ROW) return;
  await pauseItself(
    tx,
    campaignId,
    'refusals',
    `Telnyx refused ${REFUSALS_IN_A_ROW} dials in a row (${error}). Check its caller ids and the destinations that the account allows`,
  );
}

/** Clears the alerts of campaigns that have since been resumed or ended. */
export async function clearPauseAlerts(db: Db): Promise<void> {
  const stale = await rows<AlertId>(
    db,
    `SELECT kind, subject FROM alerts
     WHERE kind = ANY ($1) AND cleared_at IS NULL AND NOT EXISTS (SELECT FROM campaigns WHERE id = subject AND state = 'paused')`,
    [Object.values(ALERTS)],
  );
  for (const alert of stale) await clearAlert(db, alert);
}
