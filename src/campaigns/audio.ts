import { createHash } from 'node:crypto';
import type { Readable } from 'node:stream';
import { CALLBACK_DAYS, MAX_AUDIO_SECS } from '../conversation/script';
import type { Context } from '../context';
import { firstRow, rows, transaction } from '../platform/db';
import { Refusal } from '../platform/errors';
import { type AudioFormat, MAX_MEDIA_MB } from '../telnyx/media';
import { getTenant } from '../tenants/tenants';

const MAX_BYTES = MAX_MEDIA_MB * 1e6;

/** Has Telnyx keep an audio file until no campaign needs it. The same file always gets the same name, and is sent once. */
export async function uploadAudio(
  { db, telnyx, installation }: Context,
  tenantId: string,
  source: Readable,
): Promise<{ media: string; secs: number }> {
  await getTenant(db, tenantId);
  const bytes = await readWhole(source);
  const { format, secs } = await examine(bytes);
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

async function readWhole(source: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of source.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_BYTES) break;
    chunks.push(chunk);
  }
  if (size <= MAX_BYTES) return Buffer.concat(chunks);
  // The rest is thrown away as it comes, or the sender would be stuck before it could read the refusal.
  source.resume();
  throw new Refusal(
    `The audio file is over Telnyx's limit of ${MAX_MEDIA_MB} MB. Save it as MP3.`,
    'too_large',
  );
}

async function examine(bytes: Buffer): Promise<{ format: AudioFormat; secs: number }> {
  const { parseBuffer } = await import('music-metadata');
  const found = await parseBuffer(bytes, undefined, { duration: true, skipCovers: true }).catch(
    () => undefined,
  );
  const { container, codec, duration } = found?.format ?? {};
  const format = container === 'WAVE' ? 'wav' : codec?.endsWith('Layer 3') ? 'mp3' : undefined;
  if (!format)
    throw new Refusal('This is not a WAV or MP3 file, and Telnyx plays no other kind. Convert it.');
  if (!duration) throw new Refusal('The audio file holds no sound.');
  const secs = Math.ceil(duration);
  if (secs > MAX_AUDIO_SECS)
    throw new Refusal(`The audio lasts ${secs} seconds, and a call has room for ${MAX_AUDIO_SECS}.`);
  return { format, secs };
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
