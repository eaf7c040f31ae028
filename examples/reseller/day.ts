// A reseller's day, through a client that is generated from /openapi.json. See docs/guides/reselling.md.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { connect, finish, must, poll, type Schemas } from './client.js';

const [TENANT, CLINIC] = ['elm-clinic', '+12025550190'];
const [ADA, BEN, CY] = ['+12025550141', '+12025550142', '+12025550143'];

const operator = connect(process.env.RINGTRUE_API_KEY ?? '');
if (!(await must(operator.GET('/v1/me'))).simulated)
  throw new Error('This example makes calls, so it runs only against the simulator.');

// The reseller signs up a customer, sets its prices and books its payment.
const ofTenant = { params: { path: { id: TENANT } } };
await must(operator.POST('/v1/tenants', { body: { id: TENANT, numbers: [CLINIC], retention_days: 365 } }));
const rates = [{ prefix: '1', per_minute: '0.02', first_secs: 60, next_secs: 60, per_sms: '0.01' }];
await must(operator.PUT('/v1/tenants/{id}/rates', { ...ofTenant, body: rates }));
await must(
  operator.POST('/v1/tenants/{id}/topups', { ...ofTenant, body: { amount: '50', reference: 'invoice-1' } }),
);
const newKey = (name: string, read_only: boolean) =>
  must(operator.POST('/v1/keys', { body: { name, tenant: TENANT, read_only } }));
const clinic = connect((await newKey('booking system', false)).secret);
const dashboard = connect((await newKey('dashboard', true)).secret);

// The customer's server is told of each call, and believes only what is signed.
const ended: Schemas['CallEndedEvent'][] = [];
const server = createServer(async (request, response) => {
  const headers = request.headers as Record<string, string>;
  try {
    ended.push(
      new Webhook(endpoint.secret).verify(await text(request), headers) as Schemas['CallEndedEvent'],
    );
    response.end();
  } catch {
    response.writeHead(400).end();
  }
}).listen(0, '127.0.0.1');
await once(server, 'listening');
const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
const endpoint = await must(clinic.POST('/v1/webhooks', { body: { url, events: ['call.ended'] } }));

// The morning's reminders go to everyone who has not opted out.
await must(clinic.POST('/v1/do-not-call/import', { body: [{ phone: CY }] }));
const draft = await must(
  clinic.POST('/v1/campaigns', {
    body: {
      name: 'Reminders',
      reference: 'monday',
      from: [CLINIC],
      id_column: 'visit',
      calling_hours: 'any',
      retry: { max_attempts: 1 },
      message: 'Hello {{name}}. You are booked for tomorrow. Press 1 to confirm.',
      keys: { 1: { record: 'confirmed' } },
    },
  }),
);
const path = { id: draft.id };
const rows = [
  { visit: 'V-1', name: 'Ada', phone: ADA },
  { visit: 'V-2', name: 'Ben', phone: BEN },
  { visit: 'V-3', name: 'Cy', phone: CY },
];
await finish(
  clinic,
  await must(
    clinic.PUT('/v1/campaigns/{id}/contacts', {
      params: { path, header: { Prefer: 'respond-async' } },
      body: rows,
    }),
  ),
);
const plan = await must(clinic.GET('/v1/campaigns/{id}/plan', { params: { path } }));
console.log(`To call: ${plan.to_call} of ${rows.length}`);
await must(clinic.POST('/v1/campaigns/{id}/start', { params: { path }, body: {} }));
await poll(
  () => must(dashboard.GET('/v1/campaigns/{id}', { params: { path } })),
  ({ finished_at }) => finished_at,
);
for (const { cells, outcome, answer } of (
  await must(dashboard.GET('/v1/campaigns/{id}/contacts', { params: { path } }))
).data)
  console.log(`${cells[0]}: ${outcome}, answer ${answer}`);

// A single call. With a key, asking twice rings once.
const order: Schemas['CallRequest'] = {
  to: BEN,
  from: [CLINIC],
  key: 'prescription-7',
  reference: 'prescription-7',
  calling_hours: 'any',
  retry: { max_attempts: 1 },
  message: 'Your prescription is ready.',
};
await must(clinic.POST('/v1/calls', { body: order }));
const { id } = await must(clinic.POST('/v1/calls', { body: order }));
const call = await poll(
  () => must(clinic.GET('/v1/calls/{id}', { params: { path: { id } } })),
  ({ outcome }) => outcome,
);
const found = await must(
  dashboard.GET('/v1/calls', { params: { query: { reference: 'prescription-7', live: false } } }),
);
console.log(`Prescription: ${call.outcome}, calls ${found.data.length}, USD ${call.cost}`);

// A refusal has a code for the program.
const optedOut = await clinic.POST('/v1/calls', { body: { ...order, to: CY, key: 'prescription-8' } });
const readOnly = await dashboard.POST('/v1/calls', { body: order });
console.log(`Refused: ${optedOut.error?.code}, ${readOnly.error?.code}`);

await poll(
  async () => ended.length,
  (count) => count >= 3,
);
console.log(
  `Webhooks: ${ended
    .map(({ data }) => data.reference)
    .sort()
    .join(', ')}`,
);
await must(clinic.DELETE('/v1/webhooks/{id}', { params: { path: { id: endpoint.id } } }));
server.close();

// In the evening the clinic files its proof, Ada asks to be forgotten, and the reseller does its sums.
const report = await must(dashboard.GET('/v1/campaigns/{id}/report', { params: { path }, parseAs: 'text' }));
console.log(`The report has Ada's words: ${report.includes('Hello Ada.')}`);
const erased = await must(clinic.POST('/v1/erasures', { body: { phone: ADA } }));
if ('calls' in erased) console.log(`Erased: rows ${erased.rows}, calls ${erased.calls}`);
const usage = await must(operator.GET('/v1/tenants/{id}/usage', ofTenant));
const { balance } = await must(dashboard.GET('/v1/tenants/{id}', ofTenant));
console.log(`Charged USD ${usage.call_charges}, balance USD ${balance}`);
