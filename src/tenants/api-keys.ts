import { createHash } from 'node:crypto';
import { type Db, firstRow, rows } from '../platform/db';
import { Refusal } from '../platform/errors';
import { randomId, randomSecret } from '../platform/ids';
import { getTenant } from './tenants';

export interface ApiKey {
  id: string;
  name: string;
  /** Null for the operator's keys, which see every tenant. */
  tenantId: string | null;
  readOnly: boolean;
  requestsPerMinute: number;
}

export interface KeyLimits {
  expiresAt?: Date | undefined;
  readOnly?: boolean | undefined;
  requestsPerMinute?: number | undefined;
}

/** Far above what a busy integration or a roomful of consoles asks. It stops a loop that has run away. */
export const USUAL_REQUESTS_PER_MINUTE = 30_000;

const API_KEY = `id, name, tenant_id AS "tenantId", read_only AS "readOnly",
  coalesce(requests_per_minute, ${USUAL_REQUESTS_PER_MINUTE}) AS "requestsPerMinute"`;

const IN_FORCE = '(revoked_at IS NULL AND (expires_at IS NULL OR expires_at > now()))';

// Secrets are long and random, so a fast hash is as safe as a slow one.
const hashOf = (secret: string): Buffer => createHash('sha256').update(secret).digest();

/** The secret is returned once, and only its hash is stored. */
export async function createApiKey(
  db: Db,
  name: string,
  tenantId: string | null,
  { expiresAt, readOnly = false, requestsPerMinute }: KeyLimits = {},
): Promise<{ id: string; secret: string }> {
  if (tenantId !== null) await getTenant(db, tenantId);
  const key = { id: randomId(), secret: `rt_${randomSecret()}` };
  await rows(
    db,
    `INSERT INTO api_keys (id, name, tenant_id, secret_sha256, expires_at, read_only, requests_per_minute)
     VALUES ($1, $2, $3, $4, $5, $6, $7)`,
    [key.id, name, tenantId, hashOf(key.secret), expiresAt, readOnly, requestsPerMinute],
  );
  return key;
}

export function findApiKey(db: Db, secret: string): Promise<ApiKey | undefined> {
  return firstRow(db, `SELECT ${API_KEY} FROM api_keys WHERE secret_sha256 = $1 AND ${IN_FORCE}`, [
    hashOf(secret),
  ]);
}

export interface StoredKey extends ApiKey {
  createdAt: Date;
  expiresAt: Date | null;
  revokedAt: Date | null;
}

const STORED_KEY = `${API_KEY}, created_at AS "createdAt", expires_at AS "expiresAt", revoked_at AS "revokedAt"`;

export async function getApiKey(db: Db, id: string): Promise<StoredKey> {
  const key = await firstRow<StoredKey>(db, `SELECT ${STORED_KEY} FROM api_keys WHERE id = $1`, [id]);
  if (!key) throw new Refusal(`There is no API key ${id}.`, 'not_found');
  return key;
}

/** Newest first, from the one after `after`. Those that no longer work are left out unless `all` is set. */
export function listApiKeys(
  db: Db,
  { tenantId, all }: { tenantId: string | null; all: boolean },
  { limit, after }: { limit: number; after?: string | undefined },
): Promise<StoredKey[]> {
  return rows(
    db,
    `SELECT ${STORED_KEY} FROM api_keys
     WHERE ($1::text IS NULL OR tenant_id = $1) AND ($2 OR ${IN_FORCE})
       AND ($3::text IS NULL OR (created_at, id) < (SELECT created_at, id FROM api_keys WHERE id = $3))
     ORDER BY created_at DESC, id DESC LIMIT $4`,
    [tenantId, all, after, limit],
  );
}

export async function revokeApiKey(db: Db, id: string): Promise<StoredKey> {
  await rows(db, 'UPDATE api_keys SET revoked_at = now() WHERE id = $1 AND revoked_at IS NULL', [id]);
  return getApiKey(db, id);
}

export function pruneApiKeys(db: Db, before: Date, most: number): Promise<unknown[]> {
  return rows(
    db,
    'DELETE FROM api_keys WHERE id = ANY (ARRAY(SELECT id FROM api_keys WHERE expires_at < $1 LIMIT $2)) RETURNING 1',
    [before, most],
  );
}
