import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { RecordingReport } from '../api/routes/recordings';
import { connect } from './api-client';
import { say } from './output';

/** Saves a campaign's recordings, each under the id that its export gives. */
export async function saveRecordings(listPath: string, folder: string): Promise<void> {
  const api = await connect();
  const all = await api.list<RecordingReport>(listPath);
  const stored = all.filter(({ state }) => state === 'stored');
  await mkdir(folder, { recursive: true });
  for (const { id } of stored)
    await pipeline(
      await api.download(`/recordings/${encodeURIComponent(id)}/audio`),
      createWriteStream(join(folder, `${basename(id)}.mp3`), { mode: 0o600 }),
    );
  const others = all.length - stored.length;
  say(
    `Saved ${stored.length} in ${folder}.${others > 0 ? ` Telnyx has not handed over ${others} more.` : ''}`,
  );
}
