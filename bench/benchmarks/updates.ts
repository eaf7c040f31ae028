import { Readable } from 'node:stream';
import { isDeepStrictEqual } from 'node:util';
import type { DraftStart } from '../../src/api/routes/campaign-drafts';
import type { Benchmark, Figure } from '../figures';
import { type Lab, startLab } from '../rig/lab';
import { CAMPAIGN, nthPhone, startRingtrue } from '../rig/ringtrue';
import { timed } from '../wide/timing';
import { BRIEF_CALLS } from './dials';

const TARGET_MS = 10_000;

function fileOf(first: number, count: number, timeOf: (n: number) => string): Readable {
  const lines = Array.from({ length: count }, (_none, index) => {
    const n = first + index;
    return `V${n},Person ${n},${nthPhone(n)},${n % 500} Elm Street,${timeOf(n)}\n`;
  });
  return Readable.from([`visit,name,phone,street,time\n${lines.join('')}`]);
}

/** From the upload of a changed list to the end of its start, with the plan between them, as the CLI does it. */
export const updates: Benchmark = async (run) => {
  const count = run.quick ? 10_000 : 100_000;
  const lab = await startLab(run);
  const { api } = await startRingtrue(lab, { callees: BRIEF_CALLS });
  const definition = {
    ...CAMPAIGN,
    key: 'visits',
    id_column: 'visit',
    message: '{{name}} at {{time}}',
    start_at: '+1d',
  };

  async function send(measure: string, file: Readable, expected: DraftStart['update']): Promise<Figure> {
    const value = await timed(async () => {
      const { id } = await api.send<{ id: string }>('POST', '/campaigns', definition);
      await api.send('PUT', `/campaigns/${id}/contacts`, file);
      await api.get(`/campaigns/${id}/plan`);
      const { update } = await api.send<DraftStart>('POST', `/campaigns/${id}/start`, {});
      if (!isDeepStrictEqual(update, expected)) throw new Error(`${measure} gave ${JSON.stringify(update)}.`);
    });
    return { measure: `${count} rows: ${measure}`, unit: 'ms', value, atMost: TARGET_MS };
  }

  const tenth = count / 10;
  const counts = { added: tenth, withdrawn: tenth, changed: (count - tenth) / 10, told_again: 0 };
  const untold = [
    await send(
      'the first start',
      fileOf(0, count, () => '9:00'),
      null,
    ),
    await send(
      'the same list again',
      fileOf(0, count, () => '9:00'),
      null,
    ),
    await send(
      'a tenth each added, withdrawn and changed',
      fileOf(tenth, count, (n) => (n % 10 ? '9:00' : '10:00')),
      counts,
    ),
    await send(
      'every row changed',
      fileOf(tenth, count, () => '11:00'),
      { ...counts, added: 0, withdrawn: 0, changed: count },
    ),
  ];
  await markAsTold(lab);
  const toldAgain = { added: 0, withdrawn: 0, changed: 0, told_again: count };
  return [
    ...untold,
    await send(
      'every row told again',
      fileOf(tenth, count, () => '12:00'),
      toldAgain,
    ),
  ];
};

/** Gives every waiting row a text that was delivered, without the hours of sending them. */
async function markAsTold({ db }: Lab): Promise<void> {
  await db.query(
    `WITH told AS (
       UPDATE contacts SET state = 'done', outcome = 'delivered', concluded = true WHERE state = 'new' RETURNING campaign_id, line, phone
     )
     INSERT INTO outgoing_texts (key, tenant_id, kind, from_phone, to_phone, text, state, sent_at, campaign_id, line, step)
     SELECT 'told:' || line, 'default', 'campaign', phone, phone, 'Told', 'delivered', now(), campaign_id, line, 0 FROM told`,
  );
}
