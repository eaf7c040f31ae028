import { createReadStream } from 'node:fs';
import type { CampaignReport, CampaignStart } from '../api/routes/campaigns';
import type { Definition } from '../campaigns/definition';
import { rowValidatorFor } from '../campaigns/row-validator';
import { makesCalls } from '../campaigns/sequence-mistakes';
import { filtered } from '../lists/selection';
import { readList } from '../spreadsheets/list';
import { Refusal } from '../platform/errors';
import { type ApiClient, connect } from './api-client';
import { uploadLocalAudio } from './audio';
import { type CampaignFile, readCampaignFile, readFollowUpFile } from './campaign-file';
import { listPath } from './commands/list';
import { describeCampaign } from './describe-campaign';
import { describeDryRun } from './describe-plan';
import { follow } from './follow';
import { dryRun, type LaunchOptions, startDraft, uploadDraft } from './launch';
import { resultOf } from './long-work';
import { report, say } from './output';

export interface StartOptions extends LaunchOptions {
  dryRun?: boolean;
  wait?: boolean;
  json?: boolean;
}

export async function startFromFile(path: string, options: StartOptions): Promise<void> {
  const file = readCampaignFile(path);
  const api = await connect();
  await goAhead(api, await uploadDraft(api, file, options), options);
}

export interface RedialOptions extends StartOptions {
  outcome: string;
  file?: string;
}

export async function redial(sourcePath: string, options: RedialOptions): Promise<void> {
  const file = options.file === undefined ? undefined : readCampaignFile(options.file);
  const api = await connect();
  const { tenant } = await api.get<CampaignReport>(sourcePath);
  const job = await api.begin('POST', `${sourcePath}/redial`, {
    outcomes: options.outcome.split(','),
    campaign: file && (await uploadLocalAudio(api, file.definition, file.folder, tenant)),
  });
  const { id } = await resultOf<CampaignReport>(api, 'Choosing the rows', job);
  await goAhead(api, id, options);
}

export interface FollowUpOptions extends StartOptions {
  to?: 'all' | 'reached';
  answer?: string;
  correction?: boolean;
}

export async function followUp(sourcePath: string, path: string, options: FollowUpOptions): Promise<void> {
  const { definition, folder } = readFollowUpFile(path);
  const api = await connect();
  const { tenant } = await api.get<CampaignReport>(sourcePath);
  const { to, answer, correction } = options;
  const job = await api.begin('POST', `${sourcePath}/follow-up`, {
    campaign: await uploadLocalAudio(api, definition as Definition, folder, tenant),
    to: answer === undefined ? to : { answers: answer.split(',').map((one) => one.trim()) },
    correction,
  });
  await goAhead(api, (await resultOf<CampaignReport>(api, 'Choosing the rows', job)).id, options);
}

async function goAhead(api: ApiClient, draftId: string, options: StartOptions): Promise<void> {
  if (options.dryRun) return report(await dryRun(api, draftId, options), options, describeDryRun);
  const started = await startDraft(api, draftId, options);
  const campaign = options.wait ? await follow(api, started) : started;
  report({ ...campaign, result: started.result, update: started.update }, options, describeCampaign);
}

export interface TestOptions {
  to: string;
  tenant?: string;
  json?: boolean;
}

/** Rings the operator's own phone once, at any hour and however often it has been rung today. */
export async function testCall(path: string, { to, tenant, json }: TestOptions): Promise<void> {
  const file = readCampaignFile(path);
  const api = await connect();
  const values = await firstValues(api, file, tenant);
  const {
    phone_column,
    id_column,
    send_at,
    send_before,
    encoding,
    sheet,
    include_hidden_rows,
    start_at,
    end_at,
    text_unreached,
    repeat,
    ...definition
  } = await uploadLocalAudio(api, file.definition, file.folder, tenant);
  const started = await api.send<CampaignStart>('POST', '/calls', {
    ...definition,
    name: `${definition.name.slice(0, 190)} (test)`,
    urgent: true,
    sequence: definition.sequence?.filter((move) => typeof move === 'string' || !('wait' in move)),
    retry: { max_attempts: 1 },
    ...{ to, values, tenant },
  });
  say(`${makesCalls(file.definition) ? 'Ringing' : 'Texting'} ${to}.`);
  report(await follow(api, started), { json }, describeCampaign);
}

/** What the first contact who would be called has in the columns that are spoken. */
async function firstValues(
  api: ApiClient,
  { definition, contacts }: CampaignFile,
  tenant: string | undefined,
): Promise<Record<string, string>> {
  const isFile = typeof contacts === 'string';
  const file = isFile
    ? createReadStream(contacts)
    : await api.download(`${listPath(contacts.list)}/export`, { tenant });
  try {
    const whole = await readList(file, isFile ? definition : { ...definition, encoding: undefined });
    const list = isFile ? whole : filtered(whole, contacts);
    const judge = rowValidatorFor({ ...definition, send_at: undefined }, list);
    if (judge.spoken.length === 0) return {};
    for await (const row of list.rows) {
      if (!judge.verdictOn(row).outcome)
        return Object.fromEntries(judge.spoken.map((index) => [list.columns[index], row.cells[index] ?? '']));
    }
    throw new Refusal('No row of the contact file can be called, so there are no values to speak.');
  } finally {
    file.destroy();
  }
}
