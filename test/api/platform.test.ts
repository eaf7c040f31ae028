import { Readable } from 'node:stream';
import { parse } from 'csv-parse/sync';
import { readPhone } from '../../src/spreadsheets/phones';
import { sendCsv } from '../../src/api/csv';
import { answerWithProblem } from '../../src/api/problems';
import { apiClient } from '../../src/cli/api-client';
import { Refusal } from '../../src/platform/errors';
import { listen } from '../../src/platform/http';
import express from 'express';
import { phone } from '../support/phones';
import { startRig } from '../support/rig';
import { until } from '../support/wait';
import { DRAFT, request } from './requests';

let rig;
beforeAll(async () => {
  rig = await startRig({ roles: ['relay', 'api'] });
  await rig.api.send('POST', '/tenants', { id: 'acme' });
});
afterAll(() => rig.stop());

const post = (path, body?, options = {}) => request(rig, 'POST', path, { body, ...options });
const under = (key) => ({ headers: { 'idempotency-key': key } });
const named = (name) => rig.sql('SELECT id FROM campaigns WHERE name = $1', [name]);

describe('problems', () => {
  test('name each field that is wrong', async () => {
    const { status, headers, json } = await post('/keys', { expires_at: '2001-01-01T00:00:00Z' });
    expect([status, headers.get('content-type')]).toEqual([422, 'application/problem+json; charset=utf-8']);
    expect(json).toEqual({
      type: 'about:blank',
      title: expect.stringContaining('Unprocessable'),
      status: 422,
      code: 'invalid',
      detail: 'name: is required\nexpires_at: must be in the future',
      errors: [
        { field: 'name', message: 'is required' },
        { field: 'expires_at', message: 'must be in the future' },
      ],
    });
  });

  test.each([
    ['broken JSON', '{"name":', 422, 'not a JSON object'],
    ['a bare value', '"name"', 422, 'not a JSON object'],
    ['a NUL', '{"name":"a\\u0000"}', 422, '"name" holds a NUL'],
    ['half a character', '{"name":"\\ud83d"}', 422, 'half a character'],
    ['too much', JSON.stringify({ name: 'x'.repeat(1_100_000) }), 413, 'over 1 MB'],
    ['endless nesting', '['.repeat(200_000) + ']'.repeat(200_000), 422, 'nested too deeply'],
  ])('a body with %s is refused', async (_what, body, status, detail) => {
    expect((await post('/keys', body)).json).toMatchObject({
      status,
      detail: expect.stringContaining(detail),
    });
  });

  test.each([
    ['60,000 unknown fields', Object.fromEntries(Array.from({ length: 60_000 }, (_none, n) => [`f${n}`, 1]))],
    ['a field with a long name', { ['k'.repeat(500_000)]: 1 }],
    ['a long name that holds a NUL', { ['k'.repeat(500_000)]: '\0' }],
    [
      'long names of wrong keys',
      { keys: Object.fromEntries(Array.from({ length: 50 }, (_none, n) => [`${n}`.repeat(9000), {}])) },
    ],
    ['100,000 wrong items', { from: Array(100_000).fill(1) }],
  ])('stay short for %s', async (_what, wrong) => {
    const { status, text } = await post('/campaigns', { ...DRAFT, ...wrong });
    expect(status).toBe(422);
    expect(text.length).toBeLessThan(16_000);
  });

  test('a misspelt filter is refused, not ignored', async () => {
    const { json } = await request(rig, 'GET', '/calls?stuk=true');
    expect(json).toMatchObject({
      status: 422,
      detail: expect.stringMatching(/no query parameter "stuk".*stuck/),
    });
  });

  test('an unknown path needs a key too', async () => {
    const anonymous = await request(rig, 'GET', '/nothing', { key: null });
    expect([anonymous.status, anonymous.headers.get('www-authenticate')]).toEqual([401, 'Bearer']);
    expect((await request(rig, 'GET', '/nothing')).json.detail).toContain('There is no GET /v1/nothing');
  });
});

test("a started campaign's script can be read back, and makes the same campaign again", async () => {
  const id = await rig.start([phone(60)], {
    keys: { 1: { record: 'yes' } },
    start_at: '2999-01-01T00:00:00Z',
  });
  const script = await rig.api.get(`/campaigns/${id}/script`);
  expect(script).toMatchObject({ message: DRAFT.message, keys: { 1: { record: 'yes' } } });
  expect(await rig.start([phone(60)], script)).toBe(id);
  expect((await rig.cli(['campaign', 'script', id])).stdout).toContain(`message: ${DRAFT.message}`);
});

describe('Idempotency-Key', () => {
  test('of 30 requests at once, one is carried out and all get its reply', async () => {
    const body = { ...DRAFT, name: 'At once' };
    const replies = await Promise.all(Array.from({ length: 30 }, () => post('/campaigns', body, under('a'))));
    expect(new Set(replies.map(({ status, text }) => `${status} ${text}`)).size).toBe(1);
    expect(replies.filter(({ headers }) => headers.has('idempotent-replayed'))).toHaveLength(29);
    expect(await named('At once')).toEqual([{ id: replies[0].json.id }]);
  });

  test('a repeat is known after a restart, from another key of the same owner, with its fields in another order', async () => {
    const first = await post('/campaigns', { ...DRAFT, name: 'Again' }, under('b'));
    await rig.restart();
    const key = (await post('/keys', { name: 'next' })).json.secret;
    const reordered = Object.fromEntries(Object.entries({ ...DRAFT, name: 'Again' }).reverse());
    expect((await post('/campaigns', reordered, { key, ...under('b') })).text).toBe(first.text);
  });

  test('another body or path under the same key is refused', async () => {
    const { json } = await post('/campaigns', DRAFT, under('c'));
    for (const [path, body] of [
      ['/campaigns', { ...DRAFT, name: 'Other' }],
      [`/campaigns/${json.id}/start`, {}],
    ]) {
      expect((await post(path, body, under('c'))).json).toMatchObject({
        status: 422,
        detail: expect.stringContaining('different request'),
      });
    }
    expect(await named('Other')).toEqual([]);
  });

  test('a file is part of its request', async () => {
    const { id } = (await post('/campaigns', DRAFT)).json;
    const upload = (n) =>
      request(rig, 'PUT', `/campaigns/${id}/contacts`, {
        body: `phone\n${`${phone(n)}\n`.repeat(20_000)}`,
        ...under('d'),
      });
    const first = await upload(1);
    expect(first.json.totals.contacts).toBe(20_000);
    const repeat = await upload(1);
    expect([repeat.text, repeat.headers.get('idempotent-replayed')]).toEqual([first.text, 'true']);
    expect((await upload(2)).json.detail).toContain('different request');
  });

  test("one tenant's key does not meet the operator's", async () => {
    const key = (await post('/keys', { name: 'theirs', tenant: 'acme' })).json.secret;
    const { id } = (await post('/campaigns', DRAFT, under('e'))).json;
    expect((await post('/campaigns', DRAFT, { key, ...under('e') })).text).not.toContain(id);
  });

  test('a refused request leaves its key free', async () => {
    expect((await post('/campaigns', { ...DRAFT, tenant: 'nobody' }, under('f'))).status).toBe(404);
    expect((await post('/campaigns', DRAFT, under('f'))).status).toBe(200);
  });

  test('a request that failed partway or was interrupted is not run again', async () => {
    const body = { ...DRAFT, name: 'Fails' };
    await rig.sql(`ALTER TABLE campaigns ADD CONSTRAINT broken CHECK (name <> 'Fails')`);
    expect((await post('/campaigns', body, under('g'))).status).toBe(500);
    await rig.sql('ALTER TABLE campaigns DROP CONSTRAINT broken');
    expect((await post('/campaigns', body, under('g'))).json).toMatchObject({
      status: 409,
      detail: expect.stringContaining('failed partway'),
    });

    await rig.sql(
      `UPDATE idempotency_keys SET state = 'running', created_at = now() - interval '1 minute' WHERE key = 'g'`,
    );
    expect((await post('/campaigns', body, under('g'))).json).toMatchObject({
      status: 409,
      detail: expect.stringContaining('interrupted'),
    });
    expect(await named('Fails')).toEqual([]);
  });

  test('a key is forgotten after a day', async () => {
    await post('/campaigns', { ...DRAFT, name: 'Daily' }, under('h'));
    await rig.sql(`UPDATE idempotency_keys SET created_at = now() - interval '25 hours' WHERE key = 'h'`);
    await post('/campaigns', { ...DRAFT, name: 'Daily' }, under('h'));
    expect(await named('Daily')).toHaveLength(2);
  });

  test.each(['', 'k'.repeat(256), 'clé'])('a malformed key is refused (%#)', async (key) => {
    expect((await post('/campaigns', DRAFT, under(key))).json.detail).toContain('1 to 255 printable ASCII');
  });
});

describe('API keys', () => {
  const me = (key) => request(rig, 'GET', '/me', { key });

  test('a secret is shown once and stored nowhere', async () => {
    const { secret } = (await post('/keys', { name: 'once' }, under('i'))).json;
    expect((await post('/keys', { name: 'once' }, under('i'))).status).toBe(409);
    expect((await rig.api.list('/keys')).filter(({ name }) => name === 'once')).toHaveLength(1);
    for (const table of ['api_keys', 'idempotency_keys', 'actions'])
      expect(JSON.stringify(await rig.sql(`SELECT t::text FROM ${table} t`))).not.toContain(secret);
  });

  test('a key past its rate limit is told how long to wait, and holds up no other', async () => {
    const { id, secret: key } = await rig.api.send('POST', '/keys', {
      name: 'eager',
      requests_per_minute: 5,
    });
    const replies = await Promise.all(Array.from({ length: 8 }, () => request(rig, 'GET', '/me', { key })));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 200, 200, 200, 429, 429, 429]);
    const { headers, json } = await post('/campaigns', { ...DRAFT, name: 'Too eager' }, { key });
    expect([json.code, await named('Too eager')]).toEqual(['rate_limited', []]);
    expect(Number(headers.get('retry-after'))).toBeGreaterThan(30);
    expect((await request(rig, 'GET', '/me')).status).toBe(200);

    // The CLI's client waits for the end of the minute.
    await rig.context.redis.pexpire(`requests:${id}`, 500);
    expect((await apiClient({ ...rig.endpoint, key }).get('/me')).key.requests_per_minute).toBe(5);
  });

  test('a key stops working when it is revoked', async () => {
    const { id, secret } = (await post('/keys', { name: 'crm', tenant: 'acme' })).json;
    expect((await me(secret)).json).toMatchObject({
      tenant: 'acme',
      key: { id, name: 'crm' },
      simulated: true,
    });
    await rig.api.send('DELETE', `/keys/${id}`);
    expect((await me(secret)).status).toBe(401);
    expect((await rig.api.list('/keys')).map((key) => key.id)).not.toContain(id);
    expect(await rig.api.list('/keys', { all: true })).toContainEqual(
      expect.objectContaining({ id, revoked_at: expect.any(String) }),
    );
  });

  test('a key stops working when it expires', async () => {
    const { id, secret } = (await post('/keys', { name: 'brief', expires_at: '2999-01-01T00:00:00+02:00' }))
      .json;
    expect((await me(secret)).json.key.expires_at).toBe('2998-12-31T22:00:00.000Z');
    await rig.sql('UPDATE api_keys SET expires_at = now() WHERE id = $1', [id]);
    expect((await me(secret)).status).toBe(401);
  });

  test.each(['nobody', ''])(
    "a key for the unknown tenant %j is refused, and is never the operator's",
    async (tenant) => {
      expect((await post('/keys', { name: 'lost', tenant })).json.detail).toBe(
        `There is no tenant "${tenant}".`,
      );
    },
  );
});

describe('the record of actions', () => {
  test('says who started, paused and cancelled a campaign, and what was refused', async () => {
    const { secret: key, id: keyId } = (await post('/keys', { name: 'night shift' })).json;
    const id = await rig.start([phone(7)], { message: 'A private message.' });
    for (const change of ['pause', 'cancel', 'resume']) await post(`/campaigns/${id}/${change}`, {}, { key });

    const actions = await rig.api.list('/actions', { subject: id });
    expect(
      actions.map(({ key: { name }, request: asked, result }) => [name, asked.replace(id, 'ID'), result]),
    ).toEqual([
      ['night shift', 'POST /v1/campaigns/ID/resume', 'refused'],
      ['night shift', 'POST /v1/campaigns/ID/cancel', 'done'],
      ['night shift', 'POST /v1/campaigns/ID/pause', 'done'],
      ['test', 'POST /v1/campaigns/ID/start', 'done'],
      ['test', 'PUT /v1/campaigns/ID/contacts', 'done'],
      ['test', 'POST /v1/campaigns', 'done'],
    ]);
    expect(actions[1].tenant).toBe('default');
    expect(JSON.stringify(actions)).not.toContain('private');
    expect(await rig.api.list('/actions', { key: keyId })).toHaveLength(3);
  });

  test('holds a top-up once, with its amount, however often it is repeated', async () => {
    const topUp = { amount: '25.00', reference: 'invoice 7' };
    for (let sent = 0; sent < 2; sent++) await post('/tenants/acme/topups', topUp, under('j'));
    const actions = await rig.api.list('/actions', { tenant: 'acme' });
    expect(actions.filter(({ details }) => details.amount)).toMatchObject([
      { details: topUp, result: 'done' },
    ]);
  });

  test('leaves out a preview, which changes nothing', async () => {
    await rig.api.send('POST', '/contacts/preview', Readable.from([`phone\n${phone(1)}\n`]));
    expect(JSON.stringify(await rig.api.list('/actions'))).not.toContain('/contacts/preview');
  });

  test('is written before the change is made', async () => {
    const blocker = await rig.context.db.connect();
    await blocker.query('BEGIN; LOCK campaigns IN EXCLUSIVE MODE');
    const created = post('/campaigns', { ...DRAFT, name: 'Slow' });
    const seen = until(async () =>
      (await rig.api.list('/actions', {}, 1)).find(({ details }) => details.name === 'Slow'),
    );
    const { result } = await seen.finally(() => blocker.query('COMMIT').finally(() => blocker.release()));
    expect([result, (await created).status]).toEqual(['unknown', 200]);
  });
});

describe('CSV replies', () => {
  async function served(rows) {
    const app = express().get('/v1', (_request, response) => sendCsv(response, rows()));
    const server = await listen(app.use(answerWithProblem(rig.context.log)), {
      host: '127.0.0.1',
      port: 0,
      setting: '',
    });
    return request({ endpoint: server }, 'GET', '').finally(server.stop);
  }

  test('run nothing in a spreadsheet, and keep names, amounts and phones', async () => {
    const { text } = await served(async function* () {
      yield ['=2+3', '@SUM(1)', '-2+3', '\t=1', 'x;=1', phone(1), '-0.014', -3, 'Zoë 李', false];
    });
    expect(text).toBe(`'=2+3,'@SUM(1),'-2+3,"'\t=1","x;=1",'${phone(1)},-0.014,-3,Zoë 李,false\n`);
    expect(readPhone(parse(text)[0][5], undefined)).toEqual({ phone: phone(1) });
  });

  test('a refusal before the first row is a problem', async () => {
    const { json } = await served(async function* () {
      yield await Promise.reject(new Refusal('There is no such list.', 'not_found'));
    });
    expect(json).toMatchObject({ status: 404, detail: 'There is no such list.' });
  });

  test('a failure halfway does not pass for a whole file', async () => {
    const halfway = served(async function* () {
      for (let row = 0; row < 10_000; row++) yield [row];
      throw new Error('the database went away');
    });
    await expect(halfway).rejects.toThrow();
  });
});
