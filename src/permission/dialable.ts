import type { CountryCode } from 'libphonenumber-js/max';
import { type Db, oneRow } from '../platform/db';
import { Refusal } from '../platform/errors';
import { locatePhone } from '../spreadsheets/phones';
import { ON_DO_NOT_CALL, onDoNotCall } from './do-not-call';

/** Why no call may go to a number in this country, if none may. Without `allowed`, any real country will do. */
export function countryRefusal(
  country: CountryCode | undefined,
  allowed?: Set<CountryCode | undefined>,
): string | undefined {
  if (!country) return 'a satellite or other worldwide number';
  return allowed && !allowed.has(country)
    ? `a number in ${country}; add ${country} to allow_countries to call it`
    : undefined;
}

/** Why a number in E.164 is never dialed, whoever it belongs to. */
export function numberRefusal(phone: string, allowed?: Set<CountryCode | undefined>): string | undefined {
  const located = locatePhone(phone, undefined);
  return 'refusal' in located ? located.refusal : countryRefusal(located.country, allowed);
}

export interface OnwardNumber {
  /** Where the operator wrote it. */
  field: string;
  phone: string;
  allowed?: Set<CountryCode | undefined>;
}

/** A number that calls are put through to is dialed like any contact, so it passes the same checks. */
export async function checkOnwardNumber(
  db: Db,
  tenantId: string,
  { field, phone, allowed }: OnwardNumber,
): Promise<void> {
  const { listed } = await oneRow<{ listed: boolean }>(
    db,
    `SELECT ${onDoNotCall('$1', '$2::text')} AS listed`,
    [tenantId, phone],
  );
  const refusal = numberRefusal(phone, allowed) ?? (listed ? ON_DO_NOT_CALL : undefined);
  if (refusal) throw new Refusal(`${field}: ${phone} cannot be called, as it is ${refusal}.`);
}
