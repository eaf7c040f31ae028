import { Readable } from 'node:stream';
import { WEEKDAYS } from '../../src/permission/hours';
import { rows } from '../../src/platform/db';
import { median } from '../figures';
import type { Lab } from '../rig/lab';
import { waitFor } from '../rig/processes';
import { CAMPAIGN, nthPhone, type Ringtrue } from '../rig/ringtrue';

const CALLS = 20;

/** A tenth of the fictional numbers. */
export const OPTED_OUT = Array.from({ length: 196 }, (_none, n) => nthPhone(1000 + n));

/** A zone in which it is now this hour of the day. */
function zoneAt(hour: number): string {
  const behind = ((new Date().getUTCHours() - hour + 36) % 24) - 12;
  return `Etc/GMT${behind < 0 ? '' : '+'}${behind}`;
}

/** The first nine tenths are where it is midnight. One row in 50 is damaged, and one repeats the row before. */
function* contactFile(count: number): Generator<string> {
  const [asleep, awake] = [zoneAt(0), zoneAt(12)];
  const row = (n: number): string =>
    n % 50 === 49
      ? row(n - 1)
      : `Person ${n},${n % 50 === 25 ? '555' : nthPhone(n)},${n % 500} Elm Street,${n < count * 0.9 ? asleep : awake}\n`;
  yield 'name,phone,street,timezone\n';
  for (let first = 0; first < count; first += 1000)
    yield Array.from({ length: Math.min(1000, count - first) }, (_none, n) => row(first + n)).join('');
}

/** A draft of `count` rows, with one channel and the default calling hours, every day. */
export async function draft({ api }: Ringtrue, count: number): Promise<string> {
  const { id } = await api.send<{ id: string }>('POST', '/campaigns', {
    ...CAMPAIGN,
    message: '{{name}}',
    calling_hours: { days: WEEKDAYS },
    max_channels: 1,
  });
  await api.send('PUT', `/campaigns/${id}/contacts`, Readable.from(contactFile(count)));
  return id;
}

/** With one channel, the time from one call's settlement to the next one's admission. */
export async function admissionMs({ db }: Lab, id: string): Promise<number> {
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
  return median(gaps.map(({ ms }) => ms));
}
