import type { Context } from '../context';
import { CALLBACK_DAYS } from '../conversation/script';
import { type AlertId, clearAlert, raiseAlert } from '../platform/alerts';
import { rows, firstRow, transaction, type Tx } from '../platform/db';
import type { Media } from '../telnyx/media';

interface StoredFile {
  name: string;
  shared: boolean;
  /** A campaign that may still play it, itself or to those who call back. */
  campaignId: string | null;
  /** Whether a campaign that is still being written has it. */
  inForm: boolean;
}

/** Looks at each file once a day. One that is needed is kept from expiring at Telnyx, and the others are removed. */
export function tidyAudio({ db, telnyx }: Context): Promise<'more' | 'done'> {
  return transaction(db, async (tx) => {
    const file = await firstRow<StoredFile>(
      tx,
      `SELECT name, shared, (
         SELECT id FROM campaigns WHERE tenant_id = media.tenant_id AND strpos(definition::text, media.name) > 0
           AND (finished_at IS NULL OR finished_at > now() - make_interval(days => $1))
         ORDER BY finished_at DESC LIMIT 1
       ) AS "campaignId",
       EXISTS (SELECT FROM campaign_forms WHERE tenant_id = media.tenant_id AND strpos(content::text, media.name) > 0) AS "inForm"
       FROM media WHERE needed_at < now() - interval '1 day' ORDER BY needed_at LIMIT 1 FOR UPDATE SKIP LOCKED`,
      [CALLBACK_DAYS],
    );
    if (!file) return 'done';
    await (file.campaignId || file.inForm ? renew : remove)(tx, telnyx.media, file);
    return 'more';
  });
}

const missingAlert = (name: string): AlertId => ({
  kind: 'audio_missing',
  subject: name,
});

/** Unless all was well, the file's turn comes again in an hour. */
async function lookAgainLater(tx: Tx, name: string, well: boolean): Promise<void> {
  await rows(tx, 'UPDATE media SET needed_at = now() - make_interval(hours => $2) WHERE name = $1', [
    name,
    well ? 0 : 23,
  ]);
}

async function renew(tx: Tx, media: Media, { name, campaignId }: StoredFile): Promise<void> {
  const { result } = await media.renew(name);
  const message = `Telnyx no longer has an audio file of campaign ${campaignId}. Start the campaign's file again, or upload the audio again.`;
  if (result === 'missing' && campaignId) await raiseAlert(tx, { ...missingAlert(name), message });
  if (result === 'accepted') await clearAlert(tx, missingAlert(name));
  await lookAgainLater(tx, name, result === 'accepted');
}

async function remove(tx: Tx, media: Media, { name, shared }: StoredFile): Promise<void> {
  if (!shared && (await media.remove(name)).result !== 'accepted') return lookAgainLater(tx, name, false);
  await rows(tx, 'DELETE FROM media WHERE name = $1', [name]);
  await clearAlert(tx, missingAlert(name));
}
