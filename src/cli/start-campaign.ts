import type { CampaignReport, CampaignStart } from '../api/routes/campaigns';
import type { Definition } from '../campaigns/definition';
import { makesCalls } from '../campaigns/sequence-mistakes';
import { type ApiClient, connect } from './api-client';
import { uploadLocalAudio } from './audio';
import { readCampaignFile, readFollowUpFile } from './campaign-file';
import { describeCampaign } from './describe-campaign';
import { describeDryRun } from './describe-plan';
import { valuesOfRow } from './first-row';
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
  outcome?: string;
  answer?: string;
  unanswered?: boolean;
  question?: string;
  all?: boolean;
  file?: string;
}

export async function redial(sourcePath: string, options: RedialOptions): Promise<void> {
  const file = options.file === undefined ? undefined : readCampaignFile(options.file);
  const api = await connect();
  const { tenant } = await api.get<CampaignReport>(sourcePath);
  const job = await api.begin('POST', `${sourcePath}/redial`, {
    outcomes: options.outcome?.split(','),
    answers: options.answer?.split(',').map((one) => one.trim()),
    unanswered: options.unanswered,
    question: options.question,
    all: options.all,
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
  const values = await valuesOfRow(file, { tenant });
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
