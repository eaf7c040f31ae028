import { type Db, rows } from '../platform/db';

export type OptOutSource = 'key' | 'text' | 'operator' | 'import';

/** A SQL condition: the tenant may not contact the phone. Both arguments are column names. */
export const onDoNotCall = (tenant: string, phone: string): string =>
  `EXISTS (SELECT FROM do_not_call d WHERE d.phone = ${phone} COLLATE "default" AND NOT d.lifted AND (d.tenant_id IS NULL OR d.tenant_id = ${tenant}))`;

export interface OptOut {
  /** Null for the whole installation. */
  tenantId: string | null;
  phone: string;
  source: OptOutSource;
  at: Date;
}

/** Returns false if it changed nothing: it was known, or has been lifted since. */
export async function recordOptOut(db: Db, { tenantId, phone, source, at }: OptOut): Promise<boolean> {
  const changed = await rows(
    db,
    `INSERT INTO do_not_call AS d (phone, tenant_id, source, changed_at) VALUES ($1, $2, $3, $4)
     ON CONFLICT (phone, coalesce(tenant_id, ''), source) DO UPDATE SET lifted = false, changed_at = $4
     WHERE d.changed_at < $4
     RETURNING 1`,
    [phone, tenantId, source, at],
  );
  return changed.length > 0;
}
