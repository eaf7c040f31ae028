import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { parse } from 'csv-parse/sync';
import { apiClient } from '../../src/cli/api-client';
import { createApiKey } from '../../src/tenants/api-keys';
import { phone } from '../support/phones';

export const RATE_HEADER = 'prefix,per_minute,first_secs,next_secs,per_sms';

let tenants = 0;

/** A new tenant with a number of its own. The rate is for +1, and is `per_minute,first_secs,next_secs,per_sms`. */
export async function newTenant(rig, { balance = '', rate = '0.04,1,1,0.01', ...settings } = {}) {
  const [id, number] = [`tenant-${++tenants}`, phone(1800 + tenants)];
  const path = `/tenants/${id}`;
  await rig.api.send('POST', '/tenants', { id, numbers: [number], ...settings });
  const tenant = {
    id,
    number,
    path,
    show: () => rig.api.get(path),
    topUp: (amount, reference) => rig.api.send('POST', `${path}/topups`, { amount, reference }),
    adjust: (amount, reference, reason = 'A test') =>
      rig.api.send('POST', `${path}/adjustments`, { amount, reference, reason }),
    statement: async (query = {}) =>
      parse(await text(await rig.api.download(`${path}/statement`, query)), { columns: true, bom: true }),
    importRates: (file, query = {}) => rig.api.send('PUT', `${path}/rates`, Readable.from([file]), query),
    start: (contacts, definition = {}) => rig.start(contacts, { tenant: id, from: [number], ...definition }),
    /** A client with a key of the tenant's own. */
    client: async () =>
      apiClient({ ...rig.endpoint, key: (await createApiKey(rig.context.db, 'test', id)).secret }),
  };
  await tenant.importRates(`${RATE_HEADER}\n1,${rate}\n`);
  if (balance) await tenant.topUp(balance, 'opening');
  return tenant;
}
