import { rows, type Tx } from '../platform/db';

/** For calls whose log is no longer whole. No later event changes their outcome or their charge. */
export async function sealCalls(tx: Tx, callIds: string[]): Promise<void> {
  await rows(tx, 'UPDATE calls SET sealed = true, doubt_until = NULL WHERE id = ANY ($1) AND NOT sealed', [
    callIds,
  ]);
}
