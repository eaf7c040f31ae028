import { createHash } from 'node:crypto';
import type { Readable } from 'node:stream';
import { CALLBACK_DAYS } from '../conversation/script';
import type { Context } from '../context';
import { firstRow, rows, transaction } from '../platform/db';
import { Refusal } from '../platform/errors';
import { MAX_MEDIA_MB } from '../telnyx/media';
import { getTenant } from '../tenants/tenants';
import { examineAudio } from './audio-file';

export const AUDIO_LIMIT = {
  bytes: MAX_MEDIA_MB * 1e6,
  refusal: `The audio file is over Telnyx's limit of ${MAX_MEDIA_MB} MB. Save it as MP3.`,
};

/** Has Telnyx keep an audio file until no campaign needs it. The same file always gets the same name, and is sent once. */
export async function uploadAudio(
  { db, telnyx, installation }: Context,
  tenantId: string,
  source: Readable,
): Promise<{ media: string; secs: number }> {
  await getTenant(db, tenantId);
  const bytes = Buffer.concat(await source.toArray());
  const { format, secs } = await examineAudio(bytes);
  const digest = createHash('sha256').update(`${installation}:${tenantId}:`).update(bytes).digest('hex');
  const name = `ringtrue-${digest.slice(0, 40)}.${format}`;

  // The row comes first, so that Telnyx never holds a file that nobody will remove.
  await rows(
    db,
    'INSERT INTO media (name, tenant_id) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET needed_at = now()',
    [name, tenantId],
  );
  const kept = await telnyx.media.keep(name, format, bytes);
  if (kept.result !== 'accepted')
    throw new Refusal(
      `Telnyx did not take the audio file: ${kept.error}.`,
      kept.result === 'refused' ? 'invalid' : 'unavailable',
    );
  return { media: name, secs };
}

/** Looks at one file that has not been needed for a day, and removes it unless a campaign or its callbacks may still play it. */
export function tidyAudio({ db, telnyx }: Context): Promise<'more' | 'done'> {
  return transaction(db, async (tx) => {
    const file = await firstRow<{ name: string; needed: boolean }>(
      tx,
      `SELECT name, EXISTS (
         SELECT FROM campaigns WHERE tenant_id = media.tenant_id AND strpos(definition::text, media.name) > 0
           AND (finished_at IS NULL OR finished_at > now() - make_interval(days => $1))
       ) AS needed
       FROM media WHERE needed_at < now() - interval '1 day' ORDER BY needed_at LIMIT 1 FOR UPDATE SKIP LOCKED`,
      [CALLBACK_DAYS],
    );
    if (!file) return 'done';
    const removed = !file.needed && (await telnyx.media.remove(file.name)).result === 'accepted';
    await rows(
      tx,
      removed ? 'DELETE FROM media WHERE name = $1' : 'UPDATE media SET needed_at = now() WHERE name = $1',
      [file.name],
    );
    return 'more';
  });
}
