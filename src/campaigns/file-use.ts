import { type Db, oneRow } from '../platform/db';
import type { FileUse } from '../spreadsheets/file-use';

/** What a campaign took from its contact file. Null if it has none yet, or got it before this was kept. */
export async function storedFileUse(db: Db, campaignId: string): Promise<FileUse | null> {
  const query = 'SELECT file_use AS use FROM campaigns WHERE id = $1';
  return (await oneRow<{ use: FileUse | null }>(db, query, [campaignId])).use;
}
