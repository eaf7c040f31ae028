import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { openApiDocument } from '../../src/api/openapi';
import { ROUTES } from '../../src/api/routes';
import { WEBHOOK_TYPES } from '../../src/notifications/payloads';

const document = JSON.parse(JSON.stringify(openApiDocument(ROUTES)));
const { paths, webhooks, components } = document;
const operations = Object.values(paths).flatMap(Object.values);
const jsonOf = (part) => part?.content['application/json'];
const schemaOf = (part) => components.schemas[jsonOf(part).schema.$ref.split('/').at(-1)];
const lint = (given) =>
  JSON.parse(
    execFileSync(process.execPath, [join(__dirname, 'redocly.mjs')], {
      input: JSON.stringify(given),
      encoding: 'utf8',
    }),
  );

test("Redocly's recommended rules find nothing, not even a warning", () => {
  expect(lint(document)).toEqual([]);
  expect(lint({ ...document, servers: [], paths: {}, webhooks: {}, components: {} }).join()).toContain(
    'no-empty-servers',
  );
});

test('every route and every webhook is described', () => {
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(ROUTES.length);
  expect(Object.keys(webhooks)).toEqual(WEBHOOK_TYPES);
  const topUp = paths['/v1/tenants/{id}/topups'].post;
  expect(topUp.parameters).toMatchObject([
    { name: 'id', in: 'path' },
    { $ref: expect.stringContaining('IdempotencyKey') },
  ]);
  expect(schemaOf(topUp.requestBody)).toMatchObject({
    required: ['amount', 'reference'],
    additionalProperties: false,
  });
  expect(schemaOf(topUp.responses[200]).properties.balance.type).toBe('string');
  expect(schemaOf(webhooks['call.ended'].post.requestBody).properties.data.required).toContain('outcome');
});

test('every body has a named schema and an example', () => {
  const bodies = [...operations, ...Object.values(webhooks).map(({ post }) => post)].flatMap(
    ({ operationId, requestBody, responses }) =>
      [jsonOf(requestBody), jsonOf(responses[200])].filter(Boolean).map((json) => ({ operationId, ...json })),
  );
  // If one is missing here, name the field's value in src/api/examples.ts.
  const lacking = bodies.filter(
    ({ schema, example }) => !example || !(schema.$ref.split('/').at(-1) in components.schemas),
  );
  expect(lacking.map(({ operationId }) => operationId)).toEqual([]);
});

test('the names that generated clients depend on stay', () => {
  const replyTo = (method, path) =>
    jsonOf(paths[`/v1${path}`][method].responses[200]).schema.$ref.split('/').at(-1);
  expect([
    replyTo('get', '/calls/{id}'),
    replyTo('post', '/campaigns'),
    replyTo('get', '/tenants/{id}'),
    replyTo('post', '/keys'),
    replyTo('get', '/calls'),
  ]).toEqual(['Call', 'Campaign', 'Tenant', 'NewKey', 'CallPage']);
  expect(components.schemas.CallPage.properties.data.items).toEqual({
    $ref: '#/components/schemas/CallSummary',
  });
});

test('a flag in a query is a boolean, and a field with a default may be left out', () => {
  const parameter = (path, name) => paths[path].get.parameters.find((candidate) => candidate.name === name);
  expect(parameter('/v1/calls', 'live').schema).toEqual({ type: 'boolean' });
  expect(parameter('/v1/keys', 'all')).toMatchObject({
    required: false,
    schema: { type: 'boolean', default: false },
  });
  expect(components.schemas.CampaignStartRequest.properties.again).toEqual({
    type: 'boolean',
    description: expect.stringContaining('The default is `false`.'),
  });
});
