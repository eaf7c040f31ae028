import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { Readable } from 'node:stream';
import { json, text } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import express from 'express';
import { answerWithProblem } from '../../src/api/problems';
import { withUpload } from '../../src/api/uploads';
import { asBulkWork } from '../../src/platform/bulk-work';
import { listen } from '../../src/platform/http';
import { createApiKey } from '../../src/tenants/api-keys';
import { CALLER_ID, phone, phones } from '../support/phones';
import { withRig } from '../support/rig';
import { until } from '../support/wait';

/** Sends the start of a file, and no more. */
function stalled(method, url, key = '') {
  const upload = httpRequest(url, { method, headers: { authorization: `Bearer ${key}` } });
  upload.on('error', () => undefined).write(`phone\n${phones(1000).join('\n')}\n`);
  return upload;
}

test('stalled uploads hold no connection, and count only against their own tenant', () =>
  withRig({ roles: ['api'] }, async (rig) => {
    await rig.api.send('POST', '/tenants', { id: 'other' });
    const { secret } = await createApiKey(rig.context.db, 'slow', 'default');
    const draft = async () =>
      (await rig.api.send('POST', '/campaigns', { name: 'A', from: CALLER_ID, message: 'Hi.' })).id;
    const routes = [
      ['POST', '/do-not-call/import'],
      ['POST', '/contacts/preview'],
      ['POST', '/media'],
      ['PUT', `/campaigns/${await draft()}/contacts`],
    ];
    const statuses = [];
    const uploads = Array.from({ length: 36 }, (_none, n) =>
      stalled(routes[n % 4][0], `${rig.endpoint.url}/v1${routes[n % 4][1]}`, secret).on(
        'response',
        ({ statusCode }) => statuses.push(statusCode),
      ),
    );
    await until(() => statuses.length === 4, 'the uploads past the limit to be refused');
    expect(statuses).toEqual([429, 429, 429, 429]);
    const open = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND state LIKE 'idle in%'`;
    expect(await rig.sql(open)).toEqual([]);

    const file = () => Readable.from([`phone\n${phone(1)}\n`]);
    expect(await rig.api.send('POST', '/do-not-call/import', file(), { tenant: 'other' })).toMatchObject({
      added: 1,
    });
    expect((await rig.api.send('PUT', `/campaigns/${await draft()}/contacts`, file())).totals.contacts).toBe(
      1,
    );

    for (const upload of uploads) upload.destroy();
    const again = () =>
      rig.api.send('POST', '/do-not-call/import', file(), { tenant: 'default' }).catch(() => undefined);
    await until(again, 'the tenant to get its places back');
    expect(await rig.api.list('/do-not-call', { tenant: 'default' })).toHaveLength(1);
  }));

test('an upload is dropped once it stalls or passes its limit, and is otherwise given whole', async () => {
  const reception = {
    stallMs: 300,
    limit: { bytes: 100_000, refusal: 'Too large.' },
    spooled: () => undefined,
  };
  const app = express()
    .post('/', (request, response) =>
      withUpload(request, reception, async ({ file }) => void response.send(await text(file))),
    )
    .use(answerWithProblem(console));
  const server = await listen(app, { host: '127.0.0.1', port: 0, setting: 'none' });
  try {
    const [reply] = await once(stalled('POST', server.url), 'response');
    expect(await json(reply)).toMatchObject({ status: 408, detail: expect.stringContaining('0.3 seconds') });
    expect(reply.headers.connection).toBe('close');

    const long = stalled('POST', server.url).end(Buffer.alloc(20_000_000));
    const [[refusal]] = await Promise.all([once(long, 'response'), once(long, 'finish')]);
    expect(await json(refusal)).toMatchObject({ status: 413 });

    const body = 'x'.repeat(100_000);
    expect(await (await fetch(server.url, { method: 'POST', body })).text()).toBe(body);
  } finally {
    await server.stop();
  }
});

test("a tenant's long jobs wait for each other, and keep nobody else waiting", async () => {
  let [begun, end] = [0, undefined];
  const ended = new Promise((resolve) => (end = resolve));
  const jobs = Array.from({ length: 20 }, () => asBulkWork('busy', () => (begun++, ended)));
  expect(await asBulkWork('other', () => nextTurn('done'))).toBe('done');
  expect(begun).toBe(2);
  end();
  await Promise.all(jobs);
  expect(begun).toBe(20);
});
