import { type Db, rows } from '../platform/db';
import type { Rate } from '../conversation/pricing';

export const RATE = `per_minute AS "perMinute", first_secs AS "firstSecs", next_secs AS "nextSecs",
  per_call AS "perCall", per_transfer AS "perTransfer", per_sms AS "perSms", per_recorded_minute AS "perRecordedMinute"`;

/** The tenant's rate for each of these numbers that has one, by longest prefix. */
export async function ratesFor(db: Db, tenantId: string, phones: string[]): Promise<Map<string, Rate>> {
  const found = await rows<Rate & { phone: string }>(
    db,
    `SELECT DISTINCT ON (phone) phone, ${RATE}
     FROM unnest($2::text[]) AS phone, generate_series(0, 15) AS digits, rates
     WHERE tenant_id = $1 AND prefix = substr(phone, 2, digits)
     ORDER BY phone, digits DESC`,
    [tenantId, phones],
  );
  return new Map(found.map(({ phone, ...rate }) => [phone, rate]));
}
