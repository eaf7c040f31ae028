import type { ReconciliationReport, Status, WebhookReport } from '../api/routes/overview';
import { liveColumns } from './describe-call';
import { CALLER_IDS } from './describe-caller-ids';
import { tableOf } from './listing';
import { plain } from './output';
import { fromNow, span } from './times';

const MOST_CALLS = 20;

function webhooksLine(webhooks: WebhookReport, now: number): string {
  const {
    state,
    last_received_at: last,
    since,
    received,
    repeats,
    late,
    recovered,
    unmatched,
    backlog,
  } = webhooks;
  const counts = Object.entries({
    received,
    repeated: repeats,
    late,
    recovered,
    unmatched,
    'not yet applied': backlog,
  })
    .filter(([, count]) => count > 0)
    .map(([name, count]) => `${count} ${name}`);
  const window = counts.length > 0 ? `; in ${span(now - Date.parse(since))}, ${counts.join(', ')}` : '';
  return `Webhooks: ${state}; ${last ? `the last came ${fromNow(last, now)}` : 'none has come yet'}${window}`;
}

export function reconciliationLines(
  { last_run_at, last_success_at: success, overdue, report }: ReconciliationReport,
  now: number,
): string {
  if (!last_run_at) return 'Reconciliation: has not run yet';
  return [
    `Reconciliation: ${overdue ? 'OVERDUE; ' : ''}${success ? `last succeeded ${fromNow(success, now)}` : 'has never succeeded'}`,
    ...Object.entries(report ?? {}).flatMap(([check, result]) =>
      'error' in result ? `- Its check "${check}" failed: ${plain(result.error)}` : [],
    ),
  ].join('\n');
}

export function describeStatus(status: Status): string {
  const {
    channels,
    live_calls: live,
    channel_limit: limit,
    obstacles,
    webhooks,
    reconciliation,
    alerts,
  } = status;
  const now = Date.parse(status.now);
  const sections = [
    [
      live > 0 ? `${live} of ${limit} channels are in use.` : 'Nothing is dialing.',
      ...obstacles.map(
        ({ message, until }) => `- ${plain(message)}${until ? ` Next try ${fromNow(until, now)}.` : ''}`,
      ),
    ],
    [
      channels.length > 0 && tableOf(channels.slice(0, MOST_CALLS), liveColumns(now)),
      channels.length > MOST_CALLS && 'These are the oldest. "ringtrue calls list --live" has the rest.',
    ],
    [status.caller_ids.length > 0 && tableOf(status.caller_ids, CALLER_IDS.columns)],
    [
      webhooks && webhooksLine(webhooks, now),
      reconciliation && reconciliationLines(reconciliation, now),
      status.temporal_ui_url && `Temporal UI: ${status.temporal_ui_url}`,
    ],
    alerts.map(({ id, message, raised_at }) => `Alert ${id}, ${fromNow(raised_at, now)}: ${plain(message)}`),
  ];
  return sections
    .map((lines) => lines.filter(Boolean).join('\n'))
    .filter(Boolean)
    .join('\n\n');
}
