import { createHash } from 'node:crypto';
import { promptsOf } from '../conversation/call-definition';
import { type AlertId, clearAlert, raiseAlert } from '../platform/alerts';
import { type Db, firstRow, rows } from '../platform/db';
import type { Campaign } from './store';

// Each single call is a campaign of its own, so pausing one stops no other. An open alert stands for audio that could
// not be played, and the tenant's single calls that use it are paused when their turn comes.

/** Undefined for a campaign that plays nothing of its own choosing. */
function alertOf({ tenantId, definition, single }: Campaign): AlertId | undefined {
  const audio = promptsOf(definition).flatMap(([, said]) =>
    typeof said === 'string' ? [] : 'media' in said ? said.media : said.audio,
  );
  const { voice = {} } = definition;
  const voices = typeof voice === 'string' ? [voice] : Object.values(voice);
  const sources = [...new Set(audio.concat(voices))].sort();
  if (!single || sources.length === 0) return undefined;
  const digest = createHash('sha256').update(JSON.stringify(sources)).digest('hex');
  return { kind: 'audio_failed', subject: `${tenantId} ${digest.slice(0, 16)}` };
}

export async function noteBrokenAudio(db: Db, campaign: Campaign, explanation: string): Promise<void> {
  const alert = alertOf(campaign);
  const message = `Single calls of tenant "${campaign.tenantId}" that use the same audio are paused: ${explanation}, then resume them.`;
  if (alert) await raiseAlert(db, { ...alert, message });
}

export async function usesBrokenAudio(db: Db, campaign: Campaign): Promise<boolean> {
  const alert = alertOf(campaign);
  const open = 'SELECT 1 FROM alerts WHERE kind = $1 AND subject = $2 AND cleared_at IS NULL';
  return Boolean(alert && (await firstRow(db, open, [alert.kind, alert.subject])));
}

/** Whoever resumes one of the calls says that the audio is mended. */
export async function noteMendedAudio(db: Db, campaign: Campaign): Promise<void> {
  const alert = campaign.waitingFor === 'playback' ? alertOf(campaign) : undefined;
  if (alert) await clearAlert(db, alert);
}

/** For when all of a tenant's calls are resumed, or with null everyone's. */
export async function noteAllAudioMended(db: Db, tenantId: string | null): Promise<void> {
  const open = await rows<AlertId>(
    db,
    `SELECT kind, subject FROM alerts
     WHERE kind = 'audio_failed' AND cleared_at IS NULL AND ($1::text IS NULL OR starts_with(subject, $1 || ' '))`,
    [tenantId],
  );
  for (const alert of open) await clearAlert(db, alert);
}
