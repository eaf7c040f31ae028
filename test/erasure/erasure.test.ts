import { applyRetention } from '../../src/maintenance/erasure/by-age';
import { audit } from '../../src/operations/audit/audit';
import { request } from '../api/requests';
import { startStage } from '../calls/stage';
import { newTenant, settled } from '../messages/texting';
import { startReceiver } from '../notifications/receiver';
import { webhook } from '../support/events';
import { until } from '../support/wait';
import { anyOf, tracesOf } from './traces';

let stage, receiver, messaging;
beforeAll(async () => {
  receiver = await startReceiver();
  stage = await startStage({
    timeScale: 20,
    env: { RINGTRUE_ALLOW_PRIVATE_WEBHOOKS: 'true', RINGTRUE_DAILY_CALLS_PER_NUMBER: '20' },
  });
  ({ messaging } = stage.simulator);
  messaging.statusOf = ({ to }) => stage.parts.get(to)?.textEnds ?? 'delivered';
  messaging.answerTo = ({ to, text }) =>
    /Reply YES/.test(text) ? stage.parts.get(to)?.writes?.shift() : undefined;
});
afterEach(async () => {
  await settled(stage);
  expect(await audit(stage.context.db)).toEqual([]);
});
afterAll(() => Promise.all([stage.stop(), receiver.stop()]));

const LATER = { start_at: '2999-01-01T00:00:00Z' };
const dialsTo = (number) => stage.simulator.record.legs.filter(({ to }) => to === number);

async function tenantWithWebhook() {
  const tenant = await newTenant(stage, { hours: 'We open at nine.' });
  await tenant.api.send('POST', '/webhooks', { url: receiver.url });
  const own = { tenant: tenant.id, from: [tenant.number] };
  const script = { ...own, calling_hours: 'any', message: 'Ready.', retry: { max_attempts: 1 } };
  return {
    ...tenant,
    start: (file, definition = {}) => stage.start(file, { ...own, ...definition }),
    call: (to, more = {}, headers = {}) =>
      request(stage, 'POST', '/calls', { body: { ...script, to, ...more }, headers }),
    erase: (phone) => tenant.api.send('POST', '/erasures', { phone }),
    money: async () => [
      await tenant.balance(),
      (await stage.api.get(`/tenants/${tenant.id}/usage`)).call_charges,
    ],
  };
}

test("an erased person's opt-out blocks imports and queued rows, for that tenant, until it is lifted", async () => {
  const [tenant, neighbour, number] = [
    await tenantWithWebhook(),
    await tenantWithWebhook(),
    stage.numberFor(),
  ];
  await tenant.gets(number, 'STOP');
  await neighbour.gets(number, 'hello');
  await tenant.erase(number);
  expect((await tenant.call(number)).json.code).toBe('do_not_call');
  expect(await tenant.api.list('/do-not-call', { phone: number })).toMatchObject([
    { phone: expect.stringMatching(/^erased:/), source: 'text' },
  ]);
  expect(await neighbour.messages()).toMatchObject([{ from: number, text: 'hello' }]);
  expect((await neighbour.call(number, LATER)).status).toBe(200);

  await tenant.gets(number, 'START');
  const { id } = (await tenant.call(number, LATER)).json;
  await tenant.api.send('POST', '/do-not-call', { phones: [number] });
  await stage.api.send('POST', '/erasures', { phone: number, everywhere: true });
  await settled(stage);
  expect([await tracesOf(stage, anyOf([number])), (await stage.finished(id)).totals.outcomes]).toEqual([
    [],
    { suppressed: 1 },
  ]);
  await expect(tenant.api.send('POST', '/erasures', { phone: number, everywhere: true })).rejects.toThrow(
    "operator's key",
  );
  await tenant.api.send('DELETE', `/do-not-call/${number}`);
  expect((await tenant.call(number, LATER)).status).toBe(200);
});

test('a text that may be an opt-out, and an opt-out key that comes late, both still block', async () => {
  const [tenant, unclear, presser] = [await tenantWithWebhook(), stage.numberFor(), stage.numberFor()];
  await tenant.gets(unclear, 'We must stop this closure');
  await stage.finished(
    await tenant.start([presser], { message: 'Press 9 to stop.', keys: { 9: { opt_out: true } } }),
  );
  const [{ controlId }] = dialsTo(presser);
  for (const number of [unclear, presser]) await tenant.erase(number);
  await stage.post(webhook('call.dtmf.received', { call_control_id: controlId, digit: '9', to: presser }));
  await settled(stage);
  expect(await tracesOf(stage, anyOf([unclear, presser]))).toEqual([]);
  for (const number of [unclear, presser]) expect((await tenant.call(number)).json.code).toBe('do_not_call');
});

test('a ringing call is hung up, and neither its retry nor its text follows', async () => {
  const [tenant, number] = [await tenantWithWebhook(), stage.numberFor({ is: 'no_answer' })];
  const id = await tenant.start([number], {
    ring_secs: 120,
    retry: { max_attempts: 3, after: { no_answer: '1s' } },
    text_unreached: 'We missed you.',
  });
  await until(() => dialsTo(number).length, 'the dial');
  expect(await tenant.erase(number)).toMatchObject({ open_rows: 1, calls: 1 });
  expect((await stage.finished(id)).totals).toMatchObject({ remaining: 0, live: 0 });
  await settled(stage);
  expect([dialsTo(number).length, tenant.sent(), await tracesOf(stage, anyOf([number]))]).toEqual([
    1,
    [],
    [],
  ]);
});

test('a retention period erases what is older than it, for its own tenant only', async () => {
  const [brief, lasting] = [await tenantWithWebhook(), await tenantWithWebhook()];
  const [old, recent, theirs, waiting] = [1, 2, 3, 4].map(() => stage.numberFor());
  async function deal(tenant, number, name) {
    await tenant.gets(number, 'hours');
    await stage.finished((await tenant.call(number, { name })).json.id);
    await stage.finished(
      await tenant.start(`phone,name\n${number},${name}\n`, { message: 'Hello {{name}}.', key: name }),
    );
    await settled(stage);
  }
  await Promise.all([
    deal(brief, old, 'Methuselah'),
    deal(lasting, theirs, 'Enoch'),
    brief.start([waiting], LATER),
  ]);
  for (const [table, column] of [
    ['campaigns', 'finished_at'],
    ['campaigns', 'created_at'],
    ['messages', 'handled_at'],
    ['outgoing_texts', 'queued_at'],
    ['actions', 'asked_at'],
    ['webhook_deliveries', 'created_at'],
  ])
    await stage.sql(
      `UPDATE ${table} SET ${column} = ${column} - interval '8 days' WHERE ${table === 'campaigns' && column === 'created_at' ? "state <> 'draft'" : 'true'}`,
    );
  await deal(brief, recent, 'Benjamin');
  const money = await brief.money();
  while (await applyRetention(stage.context));
  expect(await tracesOf(stage, anyOf([old]))).toContain('calls');

  expect((await stage.cli(['tenant', 'update', brief.id, '--retention-days', '7'])).stdout).toContain(
    'erased after 7 days',
  );
  while (await applyRetention(stage.context));
  expect(await tracesOf(stage, anyOf([old], 'Hello Methuselah', '"Methuselah"'))).toEqual([]);
  for (const number of [recent, theirs])
    expect(await tracesOf(stage, anyOf([number]))).toEqual(
      expect.arrayContaining(['actions', 'calls', 'contacts', 'events', 'messages']),
    );
  expect([await tracesOf(stage, anyOf([waiting])), await brief.money()]).toEqual([['contacts'], money]);
  const again = {
    name: 'Test',
    from: [brief.number],
    calling_hours: 'any',
    message: 'Hello {{name}}.',
    key: 'Methuselah',
  };
  const { id } = await brief.api.send('POST', '/campaigns', again);
  await brief.api.send('PUT', `/campaigns/${id}/contacts`, [{ phone: old, name: 'Methuselah' }]);
  await expect(brief.api.send('POST', `/campaigns/${id}/start`, {})).rejects.toThrow('rows erased');
});

test('a finished campaign is deleted only when asked for, and then its tenant can be', async () => {
  const [tenant, number] = [await tenantWithWebhook(), stage.numberFor({ is: 'busy' })];
  const id = await tenant.start(`phone,name\n${number},Ozymandias\n`, {
    message: 'Hello {{name}}.',
    text_unreached: 'We missed you, {{name}}.',
  });
  const open = await tenant.start([stage.numberFor()], LATER);
  await stage.finished(id);
  await settled(stage);
  const money = await tenant.money();
  await expect(tenant.api.send('DELETE', `/campaigns/${id}`)).rejects.toThrow('no longer a draft');
  await expect(
    tenant.api.send('DELETE', `/campaigns/${open}`, undefined, { finished: true }),
  ).rejects.toThrow('not over');
  expect((await stage.cli(['campaign', 'delete', id])).stderr).toContain('Add --yes');
  expect((await stage.cli(['campaign', 'delete', id, '--yes'])).stdout).toContain('Deleted');
  expect([await tracesOf(stage, anyOf([number], 'Ozymandias')), await tenant.money()]).toEqual([[], money]);
  expect(
    (await tracesOf(stage, new RegExp(id))).filter((table) => /campaign|contact|call|tallies/.test(table)),
  ).toEqual([]);

  const path = `/tenants/${tenant.id}`;
  await expect(stage.api.send('DELETE', path)).rejects.toThrow(/campaigns and drafts: 1; balance: USD 19.99/);
  expect((await stage.cli(['campaign', 'cancel', open, '--wait'])).code).toBe(0);
  await tenant.api.send('DELETE', `/campaigns/${open}`, undefined, { finished: true });
  await tenant.adjust(`-${await tenant.balance()}`);
  expect((await stage.cli(['tenant', 'delete', tenant.id, '--yes'])).code).toBe(0);
  await expect(tenant.balance()).rejects.toThrow('key is unknown');
  await expect(stage.api.get(path)).rejects.toThrow('no tenant');
  await expect(stage.api.send('POST', '/tenants', { id: tenant.id })).rejects.toThrow('deleted tenant');

  // One that was never used leaves its name free too.
  for (let round = 0; round < 2; round++) {
    await stage.api.send('POST', '/tenants', { id: 'typo', numbers: [tenant.number] });
    await stage.api.send('DELETE', '/tenants/typo');
  }
});
