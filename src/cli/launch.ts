import { createReadStream } from 'node:fs';
import type { CampaignReport, CampaignStart } from '../api/routes/campaigns';
import type { ApiClient } from './api-client';
import type { CampaignFile } from './campaign-file';
import { EXIT } from './exit-codes';
import { say } from './output';

export interface LaunchOptions {
  tenant?: string;
  again?: boolean;
}

/** Creates a draft, uploads its contacts and starts it. */
export async function launch(
  api: ApiClient,
  { definition, contactsPath }: CampaignFile,
  { tenant, again }: LaunchOptions,
): Promise<CampaignStart> {
  const { id } = await api.send<CampaignReport>('POST', '/campaigns', { ...definition, tenant });
  await api.send('PUT', `/campaigns/${id}/contacts`, createReadStream(contactsPath));
  const start = await api.send<CampaignStart>('POST', `/campaigns/${id}/start`, { again });
  if (start.result === 'already_finished') {
    say(
      `Campaign ${start.id} had this script and these contacts, and is ${start.state}. Nobody was rung; add --again to call them again.`,
    );
    process.exitCode = EXIT.alreadyFinished;
  } else if (start.state === 'paused') {
    say(
      `Campaign ${start.id} has this script and these contacts, and is paused. Go on with "ringtrue campaign resume ${start.id}".`,
    );
  } else {
    say(
      `${start.result === 'started' ? 'Started' : 'Resumed'} campaign ${start.id}: ${start.totals.remaining} of ${start.totals.contacts} rows to call.`,
    );
  }
  return start;
}
