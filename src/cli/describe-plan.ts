import type { CampaignContact, CampaignPlan } from '../api/routes/campaigns';
import { describeFile } from './describe-file';
import { plain } from './output';
import { localTime } from './times';

const REFUSED_SHOWN = 10;

const count = (rows: number): string => rows.toLocaleString('en');
const indented = (lines: string[]): string[] => lines.map((line) => `  ${plain(line)}`);

export function describePlan(plan: CampaignPlan): string {
  const { first_dial_at: first, finish_at: finish, end_at: end } = plan;
  const notCalled = plan.not_called.reduce((sum, { rows }) => sum + rows, 0);
  const named = [...plan.refused.slice(0, REFUSED_SHOWN), ...plan.opted_out].sort((a, b) => a.line - b.line);
  const dialing =
    first && finish
      ? [
          `First dial:  ${Date.parse(first) > Date.now() + 1000 ? localTime(first) : 'now'}`,
          `Finish:      about ${localTime(finish)} on ${plan.channels} channels, before any retries`,
          ...(end ? [`Stops at:    ${localTime(end)}`] : []),
          `Cost:        at most USD ${plan.most_cost}`,
        ]
      : [];
  return [
    ...describeFile(plan.file),
    `To call:     ${count(plan.to_call)}`,
    `Not called:  ${count(notCalled)}`,
    ...indented(plan.not_called.map(({ rows, reason }) => `${count(rows)}: ${reason}`)),
    ...dialing,
    ...(named.length > 0 ? ['Rows that are not called:', ...indented(named.map(refusedLine))] : []),
    ...(notCalled > named.length
      ? [`  and ${count(notCalled - named.length)} more${plan.to_call > 0 ? ', which the export lists' : ''}`]
      : []),
    ...plan.warnings.map((warning) => `Warning: ${warning}`),
  ].join('\n');
}

const refusedLine = ({ line, phone, reason }: CampaignContact): string =>
  `line ${line}${phone ? `, ${phone}` : ''}: ${reason}`;

export function describeDryRun(plan: CampaignPlan): string {
  const samples = plan.samples.flatMap(({ line, phone, message, voicemail }) => [
    `\nLine ${line}, ${phone}:`,
    ...indented([`A person hears:   ${message}`, `A machine hears:  ${voicemail ?? '(nothing)'}`]),
  ]);
  const { earlier, obstacle } = plan;
  return [
    describePlan(plan),
    ...samples,
    ...(earlier ? [`\nThis is campaign ${earlier.id} again, which is ${earlier.state}.`] : []),
    ...(obstacle ? [`\n${obstacle}`] : []),
  ].join('\n');
}
