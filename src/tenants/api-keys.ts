import { createHash } from 'node:crypto';
import { type Db, firstRow, rows } from '../platform/db';
import { randomId, randomSecret } from '../platform/ids';

export interface ApiKey {
  id: string;
  name: string;
  /** Null for the operator's keys, which see every tenant. */
  tenantId: string | null;
}

// Secrets are long and random, so a fast hash is as safe as a slow one.
const hashOf = (secret: string): Buffer => createHash('sha256').update(secret).digest();

/** The secret is returned once, and only its hash is stored. */
export async function createApiKey(
  db: Db,
  name: string,
  tenantId: string | null,
  expiresAt?: Date,
): Promise<ApiKey & { secret: string }> {
  const key = { id: randomId(), name, tenantId, secret: `rt_${randomSecret()}` };
  await rows(
    db,
    'INSERT INTO api_keys (id, name, tenant_id, secret_sha256, expires_at) VALUES ($1, $2, $3, $4, $5)',
    [key.id, name, tenantId, hashOf(key.secret), expiresAt],
  );
  return key;
}

export function findApiKey(db: Db, secret: string): Promise<ApiKey | undefined> {
  return firstRow(
    db,
    `SELECT id, name, tenant_id AS "tenantId" FROM api_keys
     WHERE secret_sha256 = $1 AND revoked_at IS NULL AND (expires_at IS NULL OR expires_at > now())`,
    [hashOf(secret)],
  );
}
