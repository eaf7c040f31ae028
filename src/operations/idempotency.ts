import { type Db, firstRow, rows } from '../platform/db';
import { Refusal } from '../platform/errors';
import { pause } from '../platform/loop';

/** A request that carries an Idempotency-Key. */
export interface KeyedRequest {
  /** Null for the operator. */
  tenantId: string | null;
  key: string;
  sha256: Buffer;
}

/** What came of the first request with a key. */
export interface Kept {
  reply: string | null;
  fileSha256: Buffer | null;
}

export const KEPT_HOURS = 24;
const PATIENCE_MS = 10_000;
const POLL_MS = 50;

const THIS_KEY = `owner = coalesce($1, '') AND key = $2`;

export const differentRequest = (): Refusal =>
  new Refusal(
    'This Idempotency-Key was used for a different request. Use a new one for each request.',
    'invalid',
    { code: 'idempotency_key_reused' },
  );

/**
 * Gives undefined to the one caller that is to carry the request out. The others wait for it, and get what it kept.
 * A request whose fate is unknown is never run again: it may have rung someone or moved money.
 */
export async function claimKey(db: Db, { tenantId, key, sha256 }: KeyedRequest): Promise<Kept | undefined> {
  await pruneIdempotencyKeys(db);
  for (;;) {
    const claimed = await firstRow(
      db,
      `INSERT INTO idempotency_keys (owner, key, request_sha256) VALUES (coalesce($1, ''), $2, $3)
       ON CONFLICT DO NOTHING RETURNING 1`,
      [tenantId, key, sha256],
    );
    if (claimed) return undefined;
    const first = await firstRow<Kept & { same: boolean; state: string; overdue: boolean }>(
      db,
      `SELECT request_sha256 = $3 AS same, state, reply, file_sha256 AS "fileSha256",
         created_at < now() - interval '${PATIENCE_MS} ms' AS overdue
       FROM idempotency_keys WHERE ${THIS_KEY}`,
      [tenantId, key, sha256],
    );
    if (first && !first.same) throw differentRequest();
    if (first?.state === 'done') return first;
    if (first?.state === 'failed' || first?.overdue) {
      const fate = first.state === 'failed' ? 'failed partway' : 'is still running, or was interrupted';
      throw new Refusal(
        `The first request with this Idempotency-Key ${fate}. See whether it took effect before using a new one.`,
        'conflict',
        { code: 'idempotency_key_spent' },
      );
    }
    await pause(POLL_MS);
  }
}

export async function keepReply(db: Db, { tenantId, key }: KeyedRequest, kept: Kept): Promise<void> {
  await rows(
    db,
    `UPDATE idempotency_keys SET state = 'done', reply = $3, file_sha256 = $4 WHERE ${THIS_KEY}`,
    [tenantId, key, kept.reply, kept.fileSha256],
  );
}

/** For a request that was refused, and so did nothing. */
export async function releaseKey(db: Db, { tenantId, key }: KeyedRequest): Promise<void> {
  await rows(db, `DELETE FROM idempotency_keys WHERE ${THIS_KEY}`, [tenantId, key]);
}

export async function spoilKey(db: Db, { tenantId, key }: KeyedRequest): Promise<void> {
  await rows(db, `UPDATE idempotency_keys SET state = 'failed' WHERE ${THIS_KEY}`, [tenantId, key]);
}

export async function pruneIdempotencyKeys(db: Db): Promise<void> {
  await rows(db, `DELETE FROM idempotency_keys WHERE created_at < now() - interval '${KEPT_HOURS} hours'`);
}
