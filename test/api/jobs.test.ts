import { Readable } from 'node:stream';
import { resultOf } from '../../src/cli/long-work';
import { phone, phones } from '../support/phones';
import { startRig } from '../support/rig';
import { until } from '../support/wait';
import { DRAFT, request } from './requests';

let rig;
beforeAll(async () => (rig = await startRig({ roles: ['api'] })));
afterAll(() => rig.stop());

const ASYNC = { prefer: 'respond-async' };
const draft = async () => (await rig.api.send('POST', '/campaigns', DRAFT)).id;
const upload = (id, body, headers = {}) =>
  request(rig, 'PUT', `/campaigns/${id}/contacts`, { body, headers: { ...ASYNC, ...headers } });
const ended = (id) =>
  until(
    async () => (await rig.sql('SELECT * FROM jobs WHERE id = $1 AND ended_at IS NOT NULL', [id]))[0],
    'the job to end',
  );

test('a job gives what the request would have, and keeps neither the request nor its file', async () => {
  const id = await draft();
  const { status, headers, json: job } = await upload(id, `phone\n${phones(3).join('\n')}\n`);
  expect([status, headers.get('preference-applied'), job.state]).toEqual([202, 'respond-async', 'running']);
  expect(await resultOf(rig.api, '', job)).toEqual(await rig.api.get(`/campaigns/${id}`));
  expect(await ended(job.id)).toMatchObject({
    request: null,
    progress: 1,
    result: { totals: { contacts: 3 } },
  });
  expect(await rig.sql('SELECT FROM job_files')).toEqual([]);
  expect(await rig.api.list('/actions', { subject: id })).toMatchObject([
    { request: `PUT /v1/campaigns/${id}/contacts` },
    {},
  ]);
});

test('a job that is refused gives the problem that the request would have', async () => {
  const [id, file] = [await draft(), 'name\nAda\n'];
  const { json: job } = await upload(id, file);
  await ended(job.id);
  const problem = (await request(rig, 'PUT', `/campaigns/${id}/contacts`, { body: file })).json;
  expect(await rig.api.get(`/jobs/${job.id}`)).toMatchObject({ state: 'failed', result: null, problem });
  await expect(resultOf(rig.api, '', job)).rejects.toThrow(problem.detail);
});

test('a repeat under an Idempotency-Key gives the same job, and a short route makes none', async () => {
  const [id, key] = [await draft(), { 'idempotency-key': 'list 1' }];
  const [first, second] = [
    await upload(id, `phone\n${phone(0)}\n`, key),
    await upload(id, `phone\n${phone(0)}\n`, key),
  ];
  expect([second.status, second.json.id]).toEqual([202, first.json.id]);
  expect((await request(rig, 'GET', '/me', { headers: ASYNC })).status).toBe(200);
});

test('a worker carries on an import whose API process has stopped', async () => {
  const [id, count] = [await draft(), 30_000];
  const lines = Array.from({ length: count }, (_none, n) => `${phone(n % 100)},${'x'.repeat(100)}\n`);
  const job = await rig.api.begin(
    'PUT',
    `/campaigns/${id}/contacts`,
    Readable.from([`phone,note\n${lines.join('')}`]),
  );
  await rig.restart(undefined, ['worker']);
  // The lease would take ten seconds to run out.
  expect(
    await rig.sql(`UPDATE jobs SET leased_until = now() WHERE id = $1 RETURNING state`, [job.id]),
  ).toEqual([{ state: 'running' }]);
  expect(await ended(job.id)).toMatchObject({
    state: 'done',
    runs: 2,
    result: { totals: { contacts: count } },
  });
});

test('a job that has been begun too often is given up', async () => {
  await rig.sql(
    `INSERT INTO jobs (id, summary, request, leased_until, runs) VALUES ('doomed', '', '{"route": "GET /audit"}', now(), 5)`,
  );
  expect(await ended('doomed')).toMatchObject({ state: 'failed', result: { status: 503 } });
});
