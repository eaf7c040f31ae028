import { Readable } from 'node:stream';
import { raiseAlert } from '../../src/platform/alerts';
import { wav } from '../../test/support/audio';
import type { Figure } from '../figures';
import type { Lab } from '../rig/lab';
import { CAMPAIGN, nthPhone, type Ringtrue } from '../rig/ringtrue';
import { routesOf } from './requests';
import { RATES, type Subjects } from './subjects';
import { PROMPT_MS, timed } from './timing';

type Method = 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** Every route that is not a GET, once. `round` names what it creates. */
export async function timeChanges(
  { db }: Lab,
  ringtrue: Ringtrue,
  subjects: Subjects,
  round: string,
): Promise<Figure[]> {
  const { api } = ringtrue;
  const figures = new Map<string, Figure>();
  /** `ids` fill the route's path. Gives the id in the reply. */
  async function time(route: string, ids: string[] = [], body?: object | string): Promise<string> {
    const [method, template = ''] = route.split(' ');
    const rest = [...ids];
    const path = template.replace(/\{\w+\}/g, () => encodeURIComponent(rest.shift() ?? ''));
    const sent = typeof body === 'string' || Buffer.isBuffer(body) ? Readable.from([body]) : body;
    let id = '';
    const value = await timed(
      async () => ({ id } = await api.send<{ id: string }>(method as Method, path, sent)),
    );
    figures.set(route, { measure: route, unit: 'ms', value, atMost: PROMPT_MS });
    return id;
  }
  const newest = async (path: string): Promise<string> =>
    String((await api.list<{ id: string }>(path, {}, 1))[0]?.id);

  const [phone, spare] = [nthPhone(3), nthPhone(4)];
  const contacts = `phone\n${phone}\n`;
  const script = { ...CAMPAIGN, message: `${round} change`, start_at: new Date(Date.now() + 86_400_000) };
  await time('POST /contacts/preview', [], contacts);
  await time('POST /media', [], wav(1));
  await time('DELETE /campaigns/{id}', [await time('POST /campaigns', [], script)]);
  const campaign = [await time('POST /campaigns', [], script)];
  await time('PUT /campaigns/{id}/contacts', campaign, contacts);
  await time('POST /campaigns/{id}/start', campaign, {});
  await time('PATCH /campaigns/{id}', campaign, { max_channels: 2 });
  for (const change of ['pause', 'resume', 'cancel']) await time(`POST /campaigns/{id}/${change}`, campaign);
  await time('POST /campaigns/{id}/redial', [subjects.campaigns], { outcomes: ['rejected'] });
  await time('POST /campaigns/{id}/update', campaign, contacts);
  await time('POST /simulator/phones/{phone}', ['+14155550123'], { action: 'switch_on' });
  await time('POST /calls', [], { ...CAMPAIGN, message: round, to: phone });
  await time('POST /calls/{id}/hangup', [await newest('/calls')]);

  const tenant = await time('POST /tenants', [], { id: `${round}-api` });
  await time('PATCH /tenants/{id}', [tenant], { max_channels: 3 });
  await time('POST /tenants/{id}/numbers', [tenant], { numbers: [spare] });
  await time('DELETE /tenants/{id}/numbers/{phone}', [tenant, spare]);
  await time('POST /tenants/{id}/topups', [tenant], { amount: '20', reference: 'first' });
  await time('POST /tenants/{id}/adjustments', [tenant], { amount: '1', reference: 'second', reason: 'Fee' });
  for (const change of ['suspend', 'resume']) await time(`POST /tenants/{id}/${change}`, [tenant]);
  await time('PUT /tenants/{id}/rates', [tenant], RATES);
  await time('DELETE /keys/{id}', [await time('POST /keys', [], { name: round })]);

  const webhook = await time('POST /webhooks', [], { tenant, url: ringtrue.webhookUrl });
  await time('POST /webhooks/{id}/test', [webhook]);
  const event = await newest(`/webhooks/${webhook}/deliveries`);
  await time('POST /webhooks/{id}/deliveries/{event}/replay', [webhook, event]);
  await time('POST /webhooks/{id}/replay', [webhook], {});
  await time('POST /webhooks/{id}/rotate', [webhook]);
  await time('PATCH /webhooks/{id}', [webhook], { enabled: false });
  await time('DELETE /webhooks/{id}', [webhook]);

  await time('POST /messages/{id}/review', [subjects.messages], { opt_out: false });
  await time('PUT /keywords/{keyword}', ['hours'], { reply: 'Always' });
  await time('DELETE /keywords/{keyword}', ['hours']);
  await time('POST /do-not-call', [], { phones: [spare] });
  await time('POST /do-not-call/import', [], `phone\n${spare}\n`);
  await time('DELETE /do-not-call/{phone}', [spare]);
  await raiseAlert(db, { kind: 'command_refused', subject: round, message: 'An alert to dismiss.' });
  await time('POST /alerts/{id}/dismiss', [await newest('/alerts')]);

  const untimed = (await routesOf(ringtrue)).find(
    ({ route }) => !route.startsWith('GET') && !figures.has(route),
  );
  if (untimed) throw new Error(`${untimed.route} is not timed.`);
  return [...figures.values()];
}
