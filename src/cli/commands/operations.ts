import type { Command } from 'commander';
import type { ActionReport } from '../../api/routes/actions';
import type { Status } from '../../api/routes/overview';
import type { AlertReport, RepairReport, UnmatchedReport } from '../../api/routes/records';
import { connect } from '../api-client';
import { CALLER_IDS } from '../describe-caller-ids';
import { describeStatus } from '../describe-status';
import { type Layout, listing } from '../listing';
import { jsonOption, tenantOption } from '../options';
import { report } from '../output';
import { moment } from '../times';

const pairs = (record: unknown): string =>
  Object.entries(record ?? {})
    .map(([name, value]) => `${name}: ${String(value)}`)
    .join(', ');

const ALERTS: Layout<AlertReport> = {
  none: 'There are no alerts.',
  columns: {
    id: ({ id }) => id,
    raised: ({ raised_at }) => moment(raised_at),
    state: ({ cleared_at }) => (cleared_at ? 'cleared' : 'open'),
    kind: ({ kind }) => kind,
    message: ({ message }) => message,
  },
};

const REPAIRS: Layout<RepairReport> = {
  none: 'There are no repairs.',
  columns: {
    repaired: ({ repaired_at }) => moment(repaired_at),
    kind: ({ kind }) => kind,
    subject: ({ call, subject }) => call ?? subject,
    evidence: ({ evidence }) => pairs(evidence),
  },
};

const UNMATCHED: Layout<UnmatchedReport> = {
  none: 'Every call event has matched a call.',
  columns: {
    arrived: ({ arrived_at }) => moment(arrived_at),
    id: ({ id }) => id,
    type: ({ type }) => type,
    'call control id': ({ call_control_id }) => call_control_id,
  },
};

const ACTIONS: Layout<ActionReport> = {
  none: 'No action matches.',
  columns: {
    at: ({ at }) => moment(at),
    'API key': ({ key }) => key.name,
    result: ({ result }) => result,
    request: ({ request }) => request,
    details: ({ details }) => pairs(details),
  },
};

export function addOperationsCommands(program: Command): void {
  program
    .command('status')
    .description('show what is dialing, or why nothing is')
    .addOption(tenantOption())
    .addOption(jsonOption())
    .action(async (options: { tenant?: string; json?: boolean }) =>
      report(
        await (await connect()).get<Status>('/status', { tenant: options.tenant }),
        options,
        describeStatus,
      ),
    );

  listing(
    program
      .command('caller-ids')
      .description("list how many of each caller id's calls are answered, and how many blocked")
      .addOption(tenantOption()),
    '/caller-ids',
    CALLER_IDS,
  );

  const alerts = program.command('alerts').description('list and dismiss alerts');
  listing(
    alerts
      .command('list', { isDefault: true })
      .description('list open alerts, newest first')
      .option('--all', 'also those that were cleared'),
    '/alerts',
    ALERTS,
  );
  alerts
    .command('dismiss <id>')
    .description('dismiss an alert; it is raised again if its cause comes back')
    .addOption(jsonOption())
    .action(async (id: string, options: { json?: boolean }) => {
      const alert = await (
        await connect()
      ).send<AlertReport>('POST', `/alerts/${encodeURIComponent(id)}/dismiss`);
      report(alert, options, () => `Alert ${id} is dismissed.`);
    });

  listing(
    program
      .command('repairs')
      .description('list what reconciliation has mended, newest first')
      .option('--kind <kind>', 'only this kind')
      .option('--call <id>', "only this call's"),
    '/repairs',
    REPAIRS,
  );
  listing(
    program.command('unmatched').description('list call events that belong to no call of ours'),
    '/events/unmatched',
    UNMATCHED,
  );
  listing(
    program
      .command('actions')
      .description('list who started, paused, cancelled, topped up or changed what')
      .option('--subject <id>', 'only those on this campaign, call or other thing')
      .option('--key <id>', 'only those of this API key')
      .addOption(tenantOption()),
    '/actions',
    ACTIONS,
  );
}
