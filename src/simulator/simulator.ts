import express from 'express';
import { type Listening, listen } from '../platform/http';
import { randomSecret } from '../platform/ids';
import { carryOut } from './actions';
import { Clock } from './clock';
import { endpointsOf } from './endpoint';
import { ApiError } from './errors';
import { Exchange } from './exchange';
import { NO_WEBHOOK_FAULTS } from './faults';
import { addHandsets } from './handsets';
import { addMessaging, type Messaging } from './messaging';
import { addMedia, type Media } from './media';
import { addAccount, type Account } from './account';
import { type Neighbour, neighbourOf } from './neighbour';
import { defaultQuirks } from './quirks';
import { activeCalls, callStatus, deliveries, type Query } from './readings';
import { type CarrierRecord, emptyRecord } from './record';
import { addRecordings } from './recorder';
import { type Signer, signerFrom } from './signer';
import { Webhooks } from './webhooks';
import type { Behaviour, World } from './world';

export interface SimulatorOptions {
  seed: number;
  /** How many of the carrier's seconds pass in a real one. */
  timeScale?: number;
  host?: string;
  port?: number;
  /** Also decides the signing key. Random unless given. */
  apiKey?: string;
  behaviour?: Partial<Behaviour>;
}

export interface Simulator extends Listening {
  /** The settings that point Ringtrue at it. */
  env: Record<string, string>;
  behaviour: Behaviour;
  record: CarrierRecord;
  exchange: Exchange;
  webhooks: Webhooks;
  signer: Signer;
  account: Account;
  media: Media;
  messaging: Messaging;
  neighbour: Neighbour;
}

const CONNECTION_ID = '1000000000000000001';

/** A stand-in for Telnyx that the unmodified SDK talks to. */
export async function startSimulator(options: SimulatorOptions): Promise<Simulator> {
  const { seed, timeScale = 1, host = '127.0.0.1', port = 0, apiKey = `KEY${randomSecret()}` } = options;
  const behaviour: Behaviour = {
    webhookUrl: undefined,
    webhookFaults: NO_WEBHOOK_FAULTS,
    apiFaults: {},
    quirks: defaultQuirks(),
    channelLimit: Infinity,
    inboundLimit: Infinity,
    dialsPerSecond: 30,
    funded: true,
    refusals: [],
    down: false,
    rateLimits: { deliveries: 40 },
    keyRevoked: false,
    everyCallee: {},
    ...options.behaviour,
  };
  const world: World = {
    seed,
    url: '',
    connectionId: CONNECTION_ID,
    clock: new Clock(timeScale),
    behaviour,
    record: emptyRecord(),
    handsets: new Set(),
  };
  const signer = signerFrom(apiKey);
  const webhooks = new Webhooks(world, signer);
  const exchange = new Exchange(world, webhooks);
  const endpoint = endpointsOf(world, apiKey);

  const app = express().disable('etag').use(express.json());
  app.post(
    '/v2/calls',
    endpoint('dial', ({ body }) => exchange.dial(body)),
  );
  app.post(
    '/v2/calls/:id/actions/:name',
    endpoint(
      ({ params }) => String(params.name),
      ({ params, body }) => carryOut(exchange, String(params.id), String(params.name), body),
    ),
  );
  app.get(
    '/v2/calls/:id',
    endpoint('status', ({ params }) => callStatus(world, exchange, String(params.id))),
  );
  app.get(
    '/v2/connections/:id/active_calls',
    endpoint('active_calls', ({ query }) => activeCalls(world, exchange, query as Query)),
  );
  app.get(
    '/v2/webhook_deliveries',
    endpoint('deliveries', ({ query }) => deliveries(world, webhooks.log, query as Query)),
  );
  const parts = { app, endpoint, world, webhooks, exchange };
  const messaging = addMessaging(parts);
  addHandsets(parts, messaging);
  const media = addMedia(parts);
  addRecordings(parts);
  const account = addAccount(parts, messaging);
  app.get('/record', (_request, response) => void response.json(world.record));
  app.use(
    (_request, response) =>
      void response.status(404).json(new ApiError(404, '10005', 'Resource not found').body),
  );

  const server = await listen(app, { host, port, setting: '--port' });
  world.url = server.url;
  return {
    url: server.url,
    env: {
      TELNYX_BASE_URL: `${server.url}/v2`,
      TELNYX_API_KEY: apiKey,
      TELNYX_PUBLIC_KEY: signer.publicKey,
      TELNYX_CONNECTION_ID: CONNECTION_ID,
      RINGTRUE_TIME_SCALE: String(timeScale),
    },
    behaviour,
    record: world.record,
    exchange,
    webhooks,
    signer,
    account,
    media,
    messaging,
    neighbour: neighbourOf(webhooks),
    async stop() {
      world.clock.stop();
      webhooks.stop();
      await server.stop();
    },
  };
}
