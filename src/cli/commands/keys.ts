import type { Command } from 'commander';
import type { KeyReport, NewKey } from '../../api/routes/keys';
import { Refusal } from '../../platform/errors';
import { type ApiClient, connect } from '../api-client';
import { type Layout, listing } from '../listing';
import { jsonOption, tenantOption, wholeNumber } from '../options';
import { plain, report, say } from '../output';
import { moment } from '../times';

interface CreateOptions {
  tenant?: string;
  expires?: string;
  readOnly?: boolean;
  requestsPerMinute?: number;
  direct?: boolean;
  json?: boolean;
}

const KEYS: Layout<KeyReport> = {
  none: 'There are no API keys.',
  columns: {
    id: ({ id }) => id,
    name: ({ name }) => name,
    'acts for': ({ tenant }) => tenant ?? '(everything)',
    may: ({ read_only }) => (read_only ? 'only read' : 'change'),
    'a minute': ({ requests_per_minute }) => requests_per_minute,
    created: ({ created_at }) => moment(created_at),
    expires: ({ expires_at }) => moment(expires_at),
    revoked: ({ revoked_at }) => moment(revoked_at),
  },
};

export function addKeyCommands(program: Command): void {
  const keys = program.command('keys').description('create, list and revoke API keys');
  keys
    .command('create')
    .description("create an API key and print its secret, once; without --tenant it is the operator's")
    .argument('[name]', 'who or what will use it', 'unnamed')
    .addOption(tenantOption())
    .option('--expires <time>', 'when it stops working, like 2030-01-31T12:00:00Z')
    .option('--read-only', 'it can change nothing')
    .option('--requests-per-minute <number>', 'its rate limit', wholeNumber)
    .option(
      '--direct',
      'write it straight to DATABASE_URL, which needs no API key; the default if no Ringtrue is found',
    )
    .addOption(jsonOption())
    .action(create);

  listing(
    keys
      .command('list', { isDefault: true })
      .description('list API keys, newest first')
      .option('--all', 'also those that were revoked or have expired')
      .addOption(tenantOption()),
    '/keys',
    KEYS,
  );

  keys
    .command('revoke <id>')
    .description('make an API key stop working, at once and for good')
    .addOption(jsonOption())
    .action(async (id: string, options: { json?: boolean }) => {
      const key = await (await connect()).send<KeyReport>('DELETE', `/keys/${encodeURIComponent(id)}`);
      report(key, options, ({ name }) => `API key ${id} (${plain(name)}) is revoked.`);
    });
}

async function create(name: string, options: CreateOptions): Promise<void> {
  const request = {
    name,
    tenant: options.tenant,
    expires_at: options.expires,
    read_only: options.readOnly,
    requests_per_minute: options.requestsPerMinute,
  };
  const api = options.direct ? undefined : await apiUnlessDeployed();
  const key = api
    ? await api.send<NewKey>('POST', '/keys', request)
    : await (await import('../first-key.js')).createKeyDirectly(process.env, request);
  say(
    `Created API key ${key.id} for ${key.tenant ? `tenant ${key.tenant}` : 'the operator'}. Its secret is shown only now.`,
  );
  report(key, options, ({ secret }) => secret);
}

/** A deployment has no key to ask the API with until its first has been made. */
function apiUnlessDeployed(): Promise<ApiClient | undefined> {
  return connect().catch((error: unknown) => {
    if (process.env.DATABASE_URL && error instanceof Refusal && error.kind === 'unavailable')
      return undefined;
    throw error;
  });
}
