import type { Pool } from 'pg';
import { type Db, lock, noteGrowth, oneRow, rows, transaction, type Tx } from '../platform/db';
import type { PrefixRate, RateFile } from './rate-file';
import { RATE, ratesFor } from './rates';

export interface RateChanges {
  /** How many the tenant has now. */
  rates: number;
  added: number;
  changed: number;
  removed: number;
  /** Of a file that has no prices for texts: the prefixes for which the tenant had none either. */
  freeTexts: number;
}

const BATCH = 5000;

/** Replaces a tenant's rates, or with `merge` adds to them, in one commit. Calls that are up keep their own. */
export async function storeRates(
  db: Pool,
  tenantId: string,
  { rates, pricesTexts }: RateFile,
  { merge }: { merge: boolean },
): Promise<RateChanges> {
  const changes = await transaction(db, async (tx) => {
    await lock(tx, `rates:${tenantId}`);
    const freeTexts = pricesTexts ? 0 : await keepTextPrices(tx, tenantId, rates);
    const removed = merge ? 0 : await removeOthers(tx, tenantId, rates);
    const kept = await countRates(tx, tenantId);
    let written = 0;
    for (let first = 0; first < rates.length; first += BATCH)
      written += await write(tx, tenantId, rates.slice(first, first + BATCH));
    const added = (await countRates(tx, tenantId)) - kept;
    return { rates: kept + added, added, changed: written - added, removed, freeTexts };
  });
  await noteGrowth(db, 'rates', changes.added);
  return changes;
}

/** Gives each rate the price that a text to its prefix has now, and returns for how many that is nothing. */
async function keepTextPrices(tx: Tx, tenantId: string, rates: PrefixRate[]): Promise<number> {
  for (let first = 0; first < rates.length; first += BATCH) {
    const batch = rates.slice(first, first + BATCH);
    const present = await ratesFor(
      tx,
      tenantId,
      batch.map(({ prefix }) => `+${prefix}`),
    );
    for (const rate of batch) rate.perSms = present.get(`+${rate.prefix}`)?.perSms ?? 0;
  }
  return rates.filter(({ perSms }) => perSms === 0).length;
}

async function counted(tx: Tx, statement: string, values: unknown[]): Promise<number> {
  return (
    await oneRow<{ count: number }>(tx, `WITH done AS (${statement}) SELECT count(*) FROM done`, values)
  ).count;
}

const countRates = (tx: Tx, tenantId: string): Promise<number> =>
  counted(tx, 'SELECT FROM rates WHERE tenant_id = $1', [tenantId]);

/** A postpaid tenant may call anywhere, so it keeps its rate for every other number. */
function removeOthers(tx: Tx, tenantId: string, rates: PrefixRate[]): Promise<number> {
  // EXCEPT never becomes a nested loop, however wrong the planner's guess at either side is.
  return counted(
    tx,
    `DELETE FROM rates WHERE tenant_id = $1
       AND prefix = ANY (ARRAY(SELECT prefix FROM rates WHERE tenant_id = $1 EXCEPT SELECT json_array_elements_text($2)))
       AND (prefix <> '' OR (SELECT prepaid FROM tenants WHERE id = $1))
     RETURNING 1`,
    [tenantId, JSON.stringify(rates.map(({ prefix }) => prefix))],
  );
}

function write(tx: Tx, tenantId: string, rates: PrefixRate[]): Promise<number> {
  return counted(
    tx,
    `INSERT INTO rates (tenant_id, prefix, per_minute, first_secs, next_secs, per_call, per_transfer, per_sms, per_recorded_minute)
     SELECT $1, * FROM json_to_recordset($2) AS rate (prefix text, "perMinute" bigint, "firstSecs" integer,
       "nextSecs" integer, "perCall" bigint, "perTransfer" bigint, "perSms" bigint, "perRecordedMinute" bigint)
     ON CONFLICT (tenant_id, prefix) DO UPDATE SET per_minute = excluded.per_minute, first_secs = excluded.first_secs,
       next_secs = excluded.next_secs, per_call = excluded.per_call, per_transfer = excluded.per_transfer, per_sms = excluded.per_sms,
       per_recorded_minute = excluded.per_recorded_minute
     WHERE rates IS DISTINCT FROM excluded
     RETURNING 1`,
    [tenantId, JSON.stringify(rates)],
  );
}

/** By prefix, from the one after `afterPrefix`. */
export function listRates(
  db: Db,
  tenantId: string,
  limit: number,
  afterPrefix?: string,
): Promise<PrefixRate[]> {
  return rows(
    db,
    `SELECT prefix, ${RATE} FROM rates
     WHERE tenant_id = $1 AND prefix >= coalesce($3, '') AND prefix IS DISTINCT FROM $3 ORDER BY prefix LIMIT $2`,
    [tenantId, limit, afterPrefix],
  );
}
