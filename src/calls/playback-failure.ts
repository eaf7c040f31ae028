import { clearAlert, raiseAlert } from '../alerts/alerts';
import { type Db, firstRow, rows, type Tx } from '../platform/db';
import { type Facts, mayHaveRun } from './facts';
import { SPEECH_STEPS } from './script';
import type { Call } from './store';

// What cannot be played to one contact will fail for the next, who would be rung only to hear silence.

export interface PlaybackFailure {
  campaignId: string;
  callId: string;
  cause: string;
}

const ALERT = 'playback_failed';

export function playbackFailureOf({ id, campaignId }: Call, facts: Facts): PlaybackFailure | undefined {
  const [cause] = SPEECH_STEPS.flatMap((step) => {
    if (facts.speeches[step] === 'failed') return `could not play the audio of the ${step}`;
    const { result, error } = facts.commands[step] ?? {};
    const refused = (result === 'refused' || result === 'bad_setup') && !mayHaveRun(facts.commands[step]);
    return refused ? `refused the ${step} (${error})` : [];
  });
  return cause && campaignId ? { campaignId, callId: id, cause } : undefined;
}

/** A campaign with nobody left to ring is left to finish. */
export async function pauseForPlayback(
  tx: Tx,
  { campaignId, callId, cause }: PlaybackFailure,
): Promise<void> {
  const paused = await firstRow(
    tx,
    `UPDATE campaigns SET state = 'paused', waiting_for = 'playback', waiting_until = NULL
     WHERE id = $1 AND state IN ('running', 'waiting') AND (
       EXISTS (SELECT FROM contacts WHERE campaign_id = $1 AND state = 'new')
       OR EXISTS (SELECT FROM contacts WHERE campaign_id = $1 AND state = 'later'))
     RETURNING 1`,
    [campaignId],
  );
  if (!paused) return;
  const alert = { kind: ALERT, subject: campaignId };
  await clearAlert(tx, alert);
  await raiseAlert(tx, {
    ...alert,
    message: `Campaign ${campaignId} is paused: on call ${callId}, Telnyx ${cause}. Check its audio and voice, then resume it.`,
  });
}

/** Clears the alerts of campaigns that have since been resumed or ended. */
export async function clearPlaybackAlerts(db: Db): Promise<void> {
  await rows(
    db,
    `UPDATE alerts SET cleared_at = now()
     WHERE kind = $1 AND cleared_at IS NULL AND NOT EXISTS (SELECT FROM campaigns WHERE id = subject AND state = 'paused')`,
    [ALERT],
  );
}
