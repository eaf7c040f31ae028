import { randomUUID } from 'node:crypto';
import { oneRow } from '../../src/platform/db';
import { CALLER_ID } from '../../test/support/phones';
import { callAll, type Lab } from '../rig/lab';
import { sendFlatOut, signedRequest } from '../rig/load';
import { waitFor } from '../rig/processes';
import { nthPhone, type Ringtrue } from '../rig/ringtrue';
import { draft } from './long-list';

export const RATES = 'prefix,per_minute,first_secs,next_secs,per_sms\n1,0.01,60,60,0.005\n';

/** One of each thing that a path can name, by the first part of that path, and a draft to plan. */
export type Subjects = Record<'campaigns' | 'calls' | 'messages' | 'tenants' | 'webhooks' | 'draft', string>;

/** The least that a database can hold for every route to have something to show. */
export async function makeSubjects({ db }: Lab, ringtrue: Ringtrue): Promise<Subjects> {
  await callAll(ringtrue, 2, 'Hi');
  const call = await oneRow<{ id: string; campaign_id: string }>(
    db,
    'SELECT id, campaign_id FROM calls WHERE answered_at IS NOT NULL',
  );
  const text = { id: randomUUID(), from: nthPhone(0), to: CALLER_ID, text: 'Thank you' };
  await sendFlatOut(ringtrue, [signedRequest(ringtrue, 'message.received', text)]);
  await waitFor('the campaign to finish', async () => {
    const { state } = await ringtrue.api.get<{ state: string }>(`/campaigns/${call.campaign_id}`);
    return state === 'finished';
  });
  await ringtrue.api.send('POST', '/tenants', { id: 'idle' });
  const webhook = await ringtrue.api.send<{ id: string }>('POST', '/webhooks', {
    tenant: 'idle',
    url: ringtrue.webhookUrl,
  });
  return {
    campaigns: call.campaign_id,
    calls: call.id,
    messages: text.id,
    tenants: 'default',
    webhooks: webhook.id,
    draft: await draft(ringtrue, 1),
  };
}

/** A path with its {id} filled in. */
export function filled(path: string, subjects: Subjects): string {
  if (path.endsWith('/plan')) return path.replace('{id}', subjects.draft);
  return path
    .replace('{line}', '2')
    .replace(/^\/(\w+)\/\{id\}/, (_all, kind: keyof Subjects) => `/${kind}/${subjects[kind]}`);
}
