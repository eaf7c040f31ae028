import { Readable } from 'node:stream';
import { WEEKDAYS } from '../../src/campaigns/hours';
import { rows } from '../../src/platform/db';
import { median } from '../figures';
import type { Lab } from '../rig/lab';
import { waitFor } from '../rig/processes';
import { CAMPAIGN, nthPhone, type Ringtrue } from '../rig/ringtrue';

const CALLS = 10;

/** A draft with one channel and the default calling hours, every day. */
export async function draft({ api }: Ringtrue, message: string): Promise<string> {
  const definition = { ...CAMPAIGN, message, calling_hours: { days: WEEKDAYS }, max_channels: 1 };
  const { id } = await api.send<{ id: string }>('POST', '/campaigns', definition);
  await api.send('PUT', `/campaigns/${id}/contacts`, Readable.from([`phone,lap\n${nthPhone(0)},0\n`]));
  return id;
}

/** With one channel, the time from one call's settlement to the next one's admission. */
export async function admissionMs({ db }: Lab, { api }: Ringtrue, id: string): Promise<number> {
  await api.send('POST', `/campaigns/${id}/start`, {});
  let gaps: { ms: number }[] = [];
  await waitFor('calls to be admitted', async () => {
    gaps = await rows(
      db,
      `SELECT extract(epoch FROM admitted_at - lag(settled_at) OVER (ORDER BY admitted_at)) * 1000 AS ms
       FROM calls WHERE campaign_id = $1 ORDER BY admitted_at OFFSET 1`,
      [id],
    );
    return gaps.length >= CALLS;
  });
  await api.send('POST', `/campaigns/${id}/pause`);
  return median(gaps.map(({ ms }) => ms));
}
