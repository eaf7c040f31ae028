import type { Db } from './db';

/** Where a list goes on from, and how many rows it wants. */
export interface Slice {
  limit: number;
  after?: string | undefined;
}

/** Runs a statement with optional filters. It is planned afresh, as the right index depends on which were given. */
export async function search<Row>(db: Db, text: string, values: unknown[]): Promise<Row[]> {
  return (await db.query(text, values)).rows as Row[];
}
