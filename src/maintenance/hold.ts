import { oldestLiveAdmission } from '../calls/restored';
import { pauseEveryCampaign } from '../campaigns/restored';
import { withholdQueuedTexts } from '../messages/restored';
import { disableEndpoints } from '../notifications/restored';
import { raiseAlert } from '../platform/alerts';
import { type Db, oneRow, type Tx } from '../platform/db';

export interface Held {
  unknown_since: Date;
  paused_campaigns: number;
  withheld_texts: number;
  disabled_endpoints: number;
}

export const RESTORE_ALERT = { kind: 'restored', subject: 'installation' } as const;

export async function awaitsCatchUp(db: Db): Promise<boolean> {
  return (await oneRow<{ held: boolean }>(db, 'SELECT awaits_catch_up() AS held')).held;
}

/** Stops all that could reach anyone, because the data may lack who was rung, texted or opted out. */
export async function holdUntilCatchUp(tx: Tx, why: string, doubtedSince?: Date): Promise<Held> {
  const endpoints = await disableEndpoints(tx);
  // Reconciliation's cursor shows when the data was last known to be whole. Deliveries are retried for some minutes.
  const { since } = await oneRow<{ since: Date }>(
    tx,
    `INSERT INTO restores (former_installation, unknown_since, disabled_endpoints)
     SELECT id, least(deliveries_read_to, $1, $2) - interval '10 minutes', $3 FROM installation, reconciliation
     RETURNING unknown_since AS since`,
    [await oldestLiveAdmission(tx), doubtedSince, endpoints],
  );
  const message = `${why} Nobody is rung or texted until you run "ringtrue catch-up", and then "ringtrue campaign resume --all".`;
  await raiseAlert(tx, { ...RESTORE_ALERT, message });
  return {
    unknown_since: since,
    paused_campaigns: await pauseEveryCampaign(tx),
    withheld_texts: await withholdQueuedTexts(tx),
    disabled_endpoints: endpoints.length,
  };
}
