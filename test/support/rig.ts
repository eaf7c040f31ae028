import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { Client, Connection } from '@temporalio/client';
import { parse } from 'csv-parse/sync';
import { apiClient } from '../../src/cli/api-client';
import { compare } from '../../src/cli/comparison';
import { readSettings } from '../../src/platform/settings';
import { reconcileScheduleId } from '../../src/platform/workflow-names';
import { ALL_ROLES, startRoles } from '../../src/roles/roles';
import { startSimulator } from '../../src/simulator/simulator';
import { WEBHOOK_PATH } from '../../src/telnyx/client';
import { createApiKey } from '../../src/tenants/api-keys';
import { cli } from './cli';
import { newDatabase, services } from './database';
import { CALLER_ID } from './phones';
import { until } from './wait';

/** Someone who answers soon, listens to the end and presses nothing. */
export const LISTENER = {
  is: 'person',
  ringSecs: 2,
  verdictSecs: 2,
  hangsUpAt: null,
  presses: [],
  costAfterSecs: 1,
};

/**
 * A whole installation in this process, with its own database and its own simulated Telnyx. `behaviour` goes to the
 * simulator, `env` to the settings, and `timing` replaces single deadlines.
 */
export async function startRig({
  seed = 1,
  timeScale = 20,
  behaviour = {},
  env = {},
  timing = {},
  roles = ALL_ROLES,
} = {}) {
  const simulator = await startSimulator({ seed, timeScale, behaviour });
  const fullEnv = {
    ...services,
    ...simulator.env,
    DATABASE_URL: await newDatabase(),
    RINGTRUE_RELAY_HOST: '127.0.0.1',
    RINGTRUE_RELAY_PORT: '0',
    RINGTRUE_API_PORT: '0',
    RINGTRUE_DIALS_PER_SECOND: '100',
    RINGTRUE_LOG_LEVEL: process.env.RINGTRUE_LOG_LEVEL ?? 'silent',
    ...env,
  };
  const settings = readSettings(fullEnv);
  Object.assign(settings.timing, timing);
  let running = await startRoles(settings, roles);
  // A restart comes back at the same addresses.
  const portOf = (url) => Number(url ? new URL(url).port : 0);
  Object.assign(settings, {
    RINGTRUE_RELAY_PORT: portOf(running.relayUrl),
    RINGTRUE_API_PORT: portOf(running.apiUrl),
  });
  const webhookUrl = (simulator.behaviour.webhookUrl = running.relayUrl + WEBHOOK_PATH);
  const endpoint = {
    url: running.apiUrl,
    key: (await createApiKey(running.context.db, 'test', null)).secret,
  };
  const api = apiClient(endpoint);

  const rig = {
    simulator,
    api,
    endpoint,
    webhookUrl,
    env: fullEnv,
    get context() {
      return running.context;
    },
    sql: async (query, values = []) => (await running.context.db.query(query, values)).rows,

    /** Runs the built CLI against this installation. */
    cli: (args, cwd?) => cli(args, { RINGTRUE_URL: endpoint.url, RINGTRUE_API_KEY: endpoint.key }, cwd),

    /** Posts a webhook signed as Telnyx would. */
    post(body, headers = {}) {
      const raw = typeof body === 'string' ? body : JSON.stringify(body);
      return fetch(webhookUrl, {
        method: 'POST',
        body: raw,
        headers: { ...simulator.signer.headersFor(raw), ...headers },
      });
    },

    /** Starts a campaign over a list of numbers or the text of a file, and gives its id. It has one attempt unless told otherwise. */
    async start(contacts, definition = {}) {
      const defaults = {
        name: 'Test',
        from: [CALLER_ID],
        country: 'US',
        calling_hours: 'any',
        message: 'The water is off until noon.',
      };
      const { id } = await api.send('POST', '/campaigns', {
        ...defaults,
        retry: { max_attempts: 1 },
        ...definition,
      });
      await api.send(
        'PUT',
        `/campaigns/${id}/contacts`,
        Readable.from([Array.isArray(contacts) ? `phone\n${contacts.join('\n')}\n` : contacts]),
      );
      return (await api.send('POST', `/campaigns/${id}/start`, { again: true })).id;
    },

    /** Waits for a campaign's end, and gives its report. */
    async finished(id, timeoutMs?) {
      await until(
        async () => (await rig.sql('SELECT finished_at FROM campaigns WHERE id = $1', [id]))[0].finished_at,
        'the campaign to finish',
        timeoutMs,
      );
      return api.get(`/campaigns/${id}`);
    },

    /** Runs a campaign to its end, and gives its export. */
    async run(contacts, definition = {}) {
      const id = await rig.start(contacts, definition);
      await rig.finished(id);
      return rig.exported(id);
    },
    exported: async (id) =>
      parse(await text(await api.download(`/campaigns/${id}/export`)), { columns: true, bom: true }),
    calls: () => rig.sql('SELECT * FROM calls ORDER BY admitted_at, line'),

    /** Waits until every webhook has been sent and has taken effect. */
    quiet: () =>
      until(
        async () =>
          simulator.webhooks.pending === 0 && (await rig.sql('SELECT FROM event_outbox')).length === 0,
        'the last webhooks',
      ),

    /** Where the calls differ from the simulator's record, in outcome, charge or channels. */
    async differences() {
      await rig.quiet();
      return (await compare(running.context, simulator.record, new Date(0))).differences;
    },

    /** Stops Ringtrue, runs `meanwhile`, and starts it again. */
    async restart(meanwhile = async () => undefined, nextRoles = roles) {
      await running.stop();
      await meanwhile();
      running = await startRoles(settings, nextRoles);
    },
    async stop() {
      await running.stop();
      await dropSchedule(running.context.installation);
      await simulator.stop();
    },
  };
  return rig;
}

/** The Temporal server is shared, and would go on starting reconciliations for an installation that is gone. */
export async function dropSchedule(installation) {
  const connection = await Connection.connect({ address: services.TEMPORAL_ADDRESS });
  const schedule = new Client({ connection }).schedule.getHandle(reconcileScheduleId(installation));
  await schedule.delete().catch(() => undefined);
  await connection.close();
}

/** Runs a test on a rig of its own. */
export async function withRig(
  options,
  test: (rig: Awaited<ReturnType<typeof startRig>>) => Promise<unknown>,
) {
  const rig = await startRig(options);
  await test(rig).finally(rig.stop);
}
