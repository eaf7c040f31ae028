import { type Db, rows } from '../platform/db';
import type { Micros } from '../platform/money';
import { noSuchTenant, type Tenant } from './tenants';

/** A tenant with its numbers, its settings and its money, in one snapshot. */
export interface TenantAccount extends Tenant {
  numbers: string[];
  callbackNumber: string | null;
  lowBalance: Micros | null;
  monthlyAlert: Micros | null;
  retentionDays: number | null;
  balance: Micros;
  held: Micros;
  monthSpend: Micros;
  createdAt: Date;
}

const SELECT_ACCOUNTS = `
  SELECT id, prepaid, state, max_channels AS "maxChannels", callback_number AS "callbackNumber",
    low_balance AS "lowBalance", monthly_alert AS "monthlyAlert", retention_days AS "retentionDays", created_at AS "createdAt", balance,
    CASE WHEN month = this_month() THEN month_spend ELSE 0 END AS "monthSpend",
    held_funds(id) AS held,
    ARRAY(SELECT phone FROM tenant_numbers WHERE tenant_id = id ORDER BY phone) AS numbers
  FROM tenants JOIN wallets ON tenant_id = id AND NOT deleted`;

export async function getAccount(db: Db, id: string): Promise<TenantAccount> {
  const [account] = await rows<TenantAccount>(db, `${SELECT_ACCOUNTS} WHERE id = $1`, [id]);
  if (!account) throw noSuchTenant(id);
  return account;
}

/** By name, from the one after `afterId`. With `only`, that tenant alone. */
export function listAccounts(
  db: Db,
  only: string | null,
  limit: number,
  afterId = '',
): Promise<TenantAccount[]> {
  return rows(db, `${SELECT_ACCOUNTS} WHERE id > $3 AND ($1::text IS NULL OR id = $1) ORDER BY id LIMIT $2`, [
    only,
    limit,
    afterId,
  ]);
}
