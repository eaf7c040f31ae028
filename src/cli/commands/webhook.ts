import { type Command, Option } from 'commander';
import type { DeliveryReport, ReplayReport } from '../../api/routes/webhook-deliveries';
import type { EndpointReport, EndpointWithSecret } from '../../api/routes/webhook-endpoints';
import { connect } from '../api-client';
import { type Layout, limitOption, printList } from '../listing';
import { jsonOption, tenantOption } from '../options';
import { report, say, table } from '../output';
import { moment } from '../times';

interface Options {
  json?: boolean;
  tenant?: string;
  url?: string;
  events?: string;
  state?: string;
  limit?: number;
  since?: string;
  event?: string;
}

const DELIVERIES: Layout<DeliveryReport> = {
  none: 'No delivery matches.',
  columns: {
    event: ({ id }) => id,
    type: ({ type }) => type,
    created: ({ created_at }) => moment(created_at),
    state: ({ state }) => state,
    attempts: ({ attempts }) => attempts,
    'next attempt': ({ next_attempt_at }) => moment(next_attempt_at),
    'last error': ({ last_error }) => last_error,
  },
};

const pathOf = (id: string): string => `/webhooks/${encodeURIComponent(id)}`;
const eventsOption = (): Option =>
  new Option('--events <types>', 'the types to send, separated by commas, or "all"');
const eventsOf = ({ events }: Options): string[] | null | undefined =>
  events === 'all' ? null : events?.split(',').map((type) => type.trim());

export function addWebhookCommands(program: Command): void {
  const webhook = program
    .command('webhook')
    .description("manage the endpoints that tenants' events are sent to");
  const reporting = (usage: string, description: string): Command =>
    webhook.command(usage).description(description).addOption(jsonOption());

  reporting('add <url>', 'add an endpoint, and print its secret')
    .addOption(tenantOption())
    .addOption(eventsOption())
    .action((url: string, options: Options) =>
      reveal(options, '/webhooks', { url, tenant: options.tenant, events: eventsOf(options) }),
    );
  reporting('list', 'list endpoints')
    .addOption(tenantOption())
    .action(async (options: Options) =>
      report(
        await (await connect()).list<EndpointReport>('/webhooks', { tenant: options.tenant }),
        options,
        describeEndpoints,
      ),
    );
  reporting('update <id>', "change an endpoint's URL or types of event")
    .option('--url <url>', 'where to send them')
    .addOption(eventsOption())
    .action((id: string, options: Options) =>
      change(id, options, { url: options.url, events: eventsOf(options) }),
    );
  reporting('disable <id>', 'stop sending; its events wait').action((id: string, options: Options) =>
    change(id, options, { enabled: false }),
  );
  reporting('enable <id>', 'go on sending').action((id: string, options: Options) =>
    change(id, options, { enabled: true }),
  );
  reporting('rotate <id>', 'print a new secret; the old one also signs for a day').action(
    (id: string, options: Options) => reveal(options, `${pathOf(id)}/rotate`),
  );
  reporting('remove <id>', 'remove an endpoint and its deliveries').action(
    async (id: string, options: Options) =>
      report(
        await (await connect()).send<EndpointReport>('DELETE', pathOf(id)),
        options,
        () => `Removed ${id}.`,
      ),
  );

  reporting('test <id>', 'send a webhook.test event').action((id: string, options: Options) =>
    queue(options, `${pathOf(id)}/test`),
  );
  reporting('deliveries <id>', "list an endpoint's deliveries, newest first")
    .option('--state <state>', 'only those that are pending, delivered or failed')
    .addOption(limitOption())
    .action((id: string, { state, ...options }: Options) =>
      printList(`${pathOf(id)}/deliveries`, { state }, options, DELIVERIES),
    );
  reporting('replay <id>', 'send again what has failed or is waiting for a retry')
    .option('--since <time>', 'only events from this day (in UTC) or moment on')
    .addOption(new Option('--event <event>', 'only this event, even if it was delivered').conflicts('since'))
    .action(replay);
}

async function reveal(options: Options, path: string, body?: object): Promise<void> {
  const endpoint = await (await connect()).send<EndpointWithSecret>('POST', path, body);
  say('Keep the secret: it is not shown again.');
  report(endpoint, options, ({ id, secret }) => table(['id', 'secret'], [[id, secret]]));
}

async function change(id: string, options: Options, body: object): Promise<void> {
  report(await (await connect()).send<EndpointReport>('PATCH', pathOf(id), body), options, (endpoint) =>
    describeEndpoints([endpoint]),
  );
}

async function queue(options: Options, path: string): Promise<void> {
  report(await (await connect()).send<DeliveryReport>('POST', path), options, ({ id }) => `Queued ${id}.`);
}

async function replay(id: string, options: Options): Promise<void> {
  const { event, since } = options;
  if (event) return queue(options, `${pathOf(id)}/deliveries/${encodeURIComponent(event)}/replay`);
  const replayed = await (await connect()).send<ReplayReport>('POST', `${pathOf(id)}/replay`, { since });
  report(replayed, options, ({ queued }) => `Events queued again: ${queued}.`);
}

function describeEndpoints(endpoints: EndpointReport[]): string {
  return table(
    ['id', 'tenant', 'url', 'events', 'state', 'last error'],
    endpoints.map(({ id, tenant, url, events, enabled, failing_since, last_error }) => {
      const state = !enabled ? 'disabled' : failing_since ? `failing since ${failing_since}` : 'enabled';
      return [id, tenant, url, events?.join(',') ?? 'all', state, last_error];
    }),
  );
}
