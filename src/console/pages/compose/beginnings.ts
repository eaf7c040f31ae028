import type { Page } from '../../../api/paging';
import type { CampaignSummary } from '../../../api/routes/campaigns';
import type { Example } from '../../../api/routes/composing';
import type { FormReport } from '../../../api/routes/forms';
import type { TenantReport } from '../../../api/routes/tenant-accounts';
import type { LoadedCampaign } from '../../../campaigns/yaml';
import { get, send, withQuery } from '../../data/client';
import { formPath } from './draft';
import { valuesOf } from './model/from-campaign';
import { ownZone } from './model/to-campaign';
import { BLANK, newKey, usualSequence, type Values } from './model/values';
import { writtenOf } from './saver';

// The ways to begin a draft. Each gives its id.

const begin = async (tenant: string, values: Values): Promise<string> =>
  (await send<FormReport>('POST', '/forms', { tenant, ...writtenOf(values) })).id;

const scriptOf = (id: string): Promise<LoadedCampaign> => get(`/campaigns/${encodeURIComponent(id)}/script`);

/** Who the tenant's last campaign came from, or else its first number. */
async function senderOf(tenant: string): Promise<Pick<Values, 'from' | 'caller_name' | 'country'>> {
  const [last] = (await get<Page<CampaignSummary>>(withQuery('/campaigns', { tenant, limit: 1 }))).data;
  if (last) {
    const { from, caller_name, country } = valuesOf(await scriptOf(last.id));
    return { from, caller_name, country };
  }
  const { numbers } = await get<TenantReport>(`/tenants/${tenant}`);
  return { from: numbers.slice(0, 1), caller_name: '', country: '' };
}

export async function beginBlank(tenant: string, by: Values['by']): Promise<string> {
  return begin(tenant, {
    ...BLANK,
    ...(await senderOf(tenant)),
    by,
    sequence: usualSequence(by),
    keys: [{ ...newKey('9'), then: 'opt_out' }],
    timezone: ownZone(),
  });
}

/** Its numbers are fictional, so it comes from the tenant's own if it has any. */
export async function beginExample(tenant: string, { campaign, contacts }: Example): Promise<string> {
  const [values, { from }] = [valuesOf(campaign), await senderOf(tenant)];
  const id = await begin(tenant, {
    ...values,
    ...(from.length > 0 && { from }),
    source: 'file',
    list: '',
    where: [],
  });
  if (contacts)
    await send('PUT', withQuery(`${formPath(id)}/contacts`, { name: 'example.csv' }), new Blob([contacts]));
  return id;
}

/** A start or an end on a certain date belonged to the earlier campaign. */
export async function beginCopy(id: string): Promise<string> {
  const { tenant } = await get<CampaignSummary>(`/campaigns/${encodeURIComponent(id)}`);
  const values = valuesOf(await scriptOf(id));
  const [start_at = '', end_at = ''] = [values.start_at, values.end_at].map((time) =>
    /^\d{4}-/.test(time) ? '' : time,
  );
  return begin(tenant, { ...values, name: `${values.name.slice(0, 190)} (copy)`, start_at, end_at });
}

const MOST_BYTES = 200_000;

export async function beginFromFile(tenant: string, file: File): Promise<string> {
  if (file.size > MOST_BYTES)
    throw new Error(`${file.name} is too large for a campaign file. Is it the contact file?`);
  const yaml = await file.text();
  if (yaml.includes('\uFFFD') || yaml.includes('\0'))
    throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8.`);
  return begin(tenant, valuesOf(await send('POST', '/compose/read', { yaml, name: file.name })));
}
