import { text } from 'node:stream/consumers';
import { parse } from 'csv-parse/sync';
import { draft, planOf, start } from '../campaigns/drafts';
import { newTenant } from '../messages/texting';
import { startReceiver } from '../notifications/receiver';
import { folderWith } from '../support/cli';
import { CALLER_ID } from '../support/phones';
import { until } from '../support/wait';
import { counts, csv, startListRig } from './support';

let rig, receiver;
beforeAll(async () => {
  [rig, receiver] = await Promise.all([startListRig(), startReceiver()]);
  await rig.api.send('POST', '/webhooks', { url: receiver.url });
});
afterAll(() => rig.close().finally(receiver.stop));

const HEAD = 'visit,phone,time,room';
const visits = (key, more = {}) => ({ key, id_column: 'visit', message: 'Come at {{time}}.', ...more });
const LATER = { start_at: '2999-01-01T00:00:00Z' };
const BUSY = () => ({ is: 'busy' });
const eventsOf = (type, id) =>
  receiver
    .events(type)
    .map(({ data }) => data)
    .filter((data) => (data.campaign_id ?? data.id) === id);

test.concurrent('before anyone is called, rows join, leave and take their new values', async () => {
  const [a, b, c, d, e] = rig.fresh(5);
  const { id } = await rig.send(
    csv(HEAD, ['A', a, 9, 1], ['B', b, 9, 1], ['C', c, 9, 1], ['D', '555', 9, 1]),
    visits('early', LATER),
  );
  const next = csv(
    'room,time,Phone,visit,note',
    [1, 10, e, 'E'],
    [1, 9, d, 'D'],
    [1, 11, b, 'B'],
    [1, 9, a, 'A'],
  );
  expect(await rig.send(next, visits('early', LATER))).toMatchObject({
    id,
    result: 'updated',
    update: counts({ added: 1, withdrawn: 1, changed: 2 }),
  });
  expect(await rig.send(next, visits('early'))).toMatchObject({
    result: 'resumed',
    update: null,
    changes: ['start_at'],
  });

  await rig.finished(id);
  expect([a, b, c, d, e].map(rig.heard)).toEqual([
    ['Come at 9.'],
    ['Come at 11.'],
    [],
    ['Come at 9.'],
    ['Come at 10.'],
  ]);
  expect(
    (await rig.exported(id)).map((row) => [row.line, row.row_id, row.time, row.outcome, row.reason]),
  ).toEqual([
    ['2', 'A', '9', 'delivered', ''],
    ['3', 'B', '11', 'delivered', ''],
    ['4', 'C', '9', 'cancelled', 'it was withdrawn from the list'],
    ['5', 'D', '9', 'delivered', ''],
    ['6', 'E', '10', 'delivered', ''],
  ]);
  expect((await rig.rows(id)).map(({ row_id }) => row_id)).toEqual([...'ABCDE']);
  await until(() => eventsOf('contact.finished', id).length === 5, 'five webhooks');
  expect(eventsOf('contact.finished', id).find(({ row_id }) => row_id === 'C').outcome).toBe('cancelled');
});

test.concurrent(
  'a finished campaign reopens, and tells again only those whose words have changed',
  async () => {
    const [a, b, c, d] = rig.fresh(4);
    rig.parts.set(a, (attempt) => ({ presses: attempt === 1 ? ['1'] : [] })).set(c, BUSY);
    const definition = visits('again', {
      keys: { 1: { record: 'yes' } },
      retry: { max_attempts: 2, after: { busy: '0s' } },
    });
    const { id } = await rig.send(csv(HEAD, ['A', a, 9, 1], ['B', b, 9, 1], ['C', c, 9, 1]), definition);
    await rig.finished(id);
    expect((await rig.rows(id))[0]).toMatchObject({ answer: 'yes', key: '1' });

    const next = csv(HEAD, ['A', a, 10, 1], ['B', b, 9, 2], ['C', c, 10, 1], ['D', d, 9, 1]);
    expect((await rig.send(next, definition)).update).toEqual(
      counts({ added: 1, changed: 1, told_again: 2 }),
    );
    expect((await rig.finished(id)).totals).toMatchObject({
      contacts: 4,
      dials: 8,
      outcomes: { delivered: 3, busy: 1 },
    });
    expect([a, b, d].map(rig.heard)).toEqual([['Come at 9.', 'Come at 10.'], ['Come at 9.'], ['Come at 9.']]);
    expect(rig.legsTo(c)).toHaveLength(4);
    // They confirmed nine o'clock, not ten.
    expect((await rig.rows(id))[0]).toMatchObject({ answer: null, key: null, attempts: 2 });
    const attempts = parse(await text(await rig.api.download(`/campaigns/${id}/export`, { by: 'attempt' })), {
      columns: true,
    });
    expect(attempts.filter(({ visit }) => visit === 'A').map(({ time, answer }) => [time, answer])).toEqual([
      ['9', 'yes'],
      ['10', ''],
    ]);
    await until(() => eventsOf('campaign.finished', id).length === 2, 'the second end');
    expect((await rig.send(next, definition)).result).toBe('already_finished');
  },
);

test.concurrent(
  'a row that is being called is told again after that call, or is not tried again',
  async () => {
    const [a, b, c] = rig.fresh(3);
    rig.parts.set(a, (attempt) => ({ ringSecs: attempt === 1 ? 28 : 2 })).set(b, () => ({ is: 'no_answer' }));
    const definition = visits('live', {
      ring_secs: 60,
      retry: { max_attempts: 3, after: { no_answer: '0s' } },
    });
    const { id } = await rig.send(csv(HEAD, ['A', a, 9, 1], ['B', b, 9, 1], ['C', c, 9, 1]), definition);
    await Promise.all([a, b].map((phone) => rig.rung(phone)));
    expect((await rig.send(csv(HEAD, ['A', a, 10, 1], ['C', c, 9, 1]), definition)).update).toEqual(
      counts({ withdrawn: 1, told_again: 1 }),
    );
    await rig.finished(id);
    expect(rig.heard(a)).toEqual(['Come at 9.', 'Come at 10.']);
    expect(rig.legsTo(b)).toHaveLength(1);
    expect((await rig.rows(id))[1]).toMatchObject({
      outcome: 'no_answer',
      reason: 'it was withdrawn from the list',
    });

    const redial = await rig.api.send('POST', `/campaigns/${id}/redial`, { outcomes: ['no_answer'] });
    expect(redial.totals.contacts).toBe(0);
  },
);

test.concurrent(
  'a row that comes back goes on where it was, and one that was told is not told twice',
  async () => {
    const [a, b, c, d, e] = rig.fresh(5);
    rig.parts.set(b, BUSY);
    const definition = visits('back', { retry: { max_attempts: 2, after: { busy: '3s' } } });
    const rows = [a, b, c, d, e].map((phone, index) => [index, phone, 9, 1]);
    const { id } = await rig.send(csv(HEAD, ...rows), definition);
    await until(
      async () =>
        (await rig.rows(id))
          .map(({ state }) => state)
          .slice(0, 2)
          .join() === 'done,later',
      'the first calls',
    );
    expect((await rig.send(csv(HEAD, ...rows.slice(2)), definition)).update).toEqual(
      counts({ withdrawn: 2 }),
    );
    await rig.finished(id);
    expect((await rig.send(csv(HEAD, ...rows), definition)).update).toEqual(counts({ added: 2 }));
    await rig.finished(id);
    expect([a, b].map((phone) => rig.legsTo(phone).length)).toEqual([1, 2]);
  },
);

test.concurrent(
  'without ids, rows are matched by number and values, and no phone gets the same words twice',
  async () => {
    const [a, b, c] = rig.fresh(3);
    const definition = visits('plain', { id_column: undefined });
    const { id } = await rig.send(csv(HEAD, ['A', a, 9, 1], ['B', b, 9, 1], ['C', c, 9, 1]), definition);
    await rig.finished(id);
    const next = csv(HEAD, ['Z', a, 9, 7], ['C', c.slice(2), 9, 1], ['B', b, 10, 1], ['A', a, 9, 1]);
    expect((await rig.send(next, definition)).update).toEqual(counts({ added: 2, withdrawn: 1, changed: 1 }));
    await rig.finished(id);
    expect([a, b, c].map(rig.heard)).toEqual([['Come at 9.'], ['Come at 9.', 'Come at 10.'], ['Come at 9.']]);
    expect((await rig.rows(id))[3].reason).toMatch(/as line 2$/);
    expect((await rig.send(next, definition)).result).toBe('already_finished');
  },
);

test.concurrent('a new mark in the list stops a retry, and an opt-out is never told again', async () => {
  const [a, b] = rig.fresh(2);
  rig.parts.set(a, BUSY).set(b, () => ({ presses: ['9'] }));
  const definition = visits('marks', {
    keys: { 9: { opt_out: true } },
    retry: { max_attempts: 2, after: { busy: '1h' } },
  });
  const head = 'visit,phone,time,Do Not Call';
  const { id } = await rig.send(csv(head, ['A', a, 9], ['B', b, 9]), definition);
  await until(
    async () => (await rig.rows(id)).map(({ state }) => state).join() === 'later,done',
    'the first calls',
  );
  expect((await rig.send(csv(head, ['A', a, 9, 'x'], ['B', b, 10]), definition)).update).toEqual(
    counts({ changed: 2 }),
  );
  await rig.finished(id);
  expect(await rig.rows(id)).toMatchObject([
    { attempts: 1, reason: expect.stringContaining('marks') },
    { attempts: 1, outcome: 'opted_out' },
  ]);
});

test.concurrent(
  'a text is sent again with its new words, and a YES to the old ones confirms nothing',
  async () => {
    const tenant = await newTenant(rig);
    rig.simulator.messaging.setup.profiles.set(tenant.number, tenant.id);
    const [a] = rig.fresh(1);
    const definition = visits('texts', {
      ...{ tenant: tenant.id, from: [tenant.number], message: undefined },
      ...{ text: 'Come at {{time}}. STOP to opt out.', replies: { confirmed: ['yes'] }, until: 'answer' },
      sequence: ['text', { wait: '1h' }, { text: 'Are you coming?' }],
    });
    const { id } = await rig.send(csv(HEAD, ['A', a, 9, 1]), definition);
    await until(() => tenant.sent().length === 1, 'the first text');
    await rig.api.send('POST', `/campaigns/${id}/pause`);
    expect((await rig.send(csv(HEAD, ['A', a, 10, 1]), definition)).update).toEqual(
      counts({ told_again: 1 }),
    );
    await tenant.gets(a, 'yes');
    await until(
      async () => (await rig.sql('SELECT FROM contact_replies WHERE campaign_id = $1', [id])).length,
      'the reply',
    );
    await rig.api.send('POST', `/campaigns/${id}/resume`);
    await until(() => tenant.sent().length === 2, 'the second text');
    expect(tenant.sent()[1].text).toMatch(/^Come at 10\./);
    expect((await rig.rows(id))[0].answer).toBeNull();
    await tenant.gets(a, 'Yes');
    await rig.finished(id);
    expect((await rig.rows(id))[0].answer).toBe('confirmed');
  },
);

test.concurrent(
  'a further number is tried only for someone who was not reached, and a new sibling shares the result',
  async () => {
    const [a, b, c, d] = rig.fresh(4);
    rig.parts.set(a, BUSY);
    const definition = visits('numbers', { phone_column: ['mobile', 'home'] });
    const head = 'visit,mobile,home,time';
    const { id } = await rig.send(csv(head, ['A', a, '', 9], ['B', b, '', 9]), definition);
    await rig.finished(id);
    const next = csv(head, ['C', b, d, 9], ['A', a, c, 9], ['B', b, d, 9]);
    expect((await rig.send(next, definition)).update).toEqual(
      counts({ added: 1, changed: 1, told_again: 1 }),
    );
    await rig.finished(id);
    expect([b, c, d].map((phone) => rig.legsTo(phone).length)).toEqual([1, 1, 0]);
    expect((await rig.rows(id)).map(({ outcome }) => outcome)).toEqual(Array(3).fill('delivered'));
    expect((await rig.send(next, definition)).result).toBe('already_finished');

    const moved = csv(head, ['C', b, d, 9], ['A', a, c, 9], ['B', b, d, 10]);
    expect((await rig.send(moved, definition)).update).toEqual(counts({ told_again: 1 }));
    await rig.finished(id);
    expect((await rig.send(moved, definition)).result).toBe('already_finished');
    expect(rig.heard(b)).toEqual(['Come at 9.', 'Come at 10.']);
  },
);

test.concurrent('a campaign that was cancelled, or whose end has passed, takes no new rows', async () => {
  const [a, b, c] = rig.fresh(3);
  const { id } = await rig.send(csv(HEAD, ['A', a, 9, 1]), visits('stopped', LATER));
  await rig.api.send('POST', `/campaigns/${id}/cancel`);
  const more = await draft(rig, csv(HEAD, ['A', a, 9, 1], ['B', b, 9, 1]), visits('stopped', LATER));
  expect((await planOf(rig, more)).conflict).toContain('was cancelled');
  await expect(start(rig, more, { force: true })).rejects.toThrow('was cancelled');

  const ended = await rig.send(csv(HEAD, ['C', c, 9, 1]), visits('ended', { end_at: '+1h' }));
  await rig.finished(ended.id);
  await rig.sql('UPDATE campaigns SET end_at = now() WHERE id = $1', [ended.id]);
  const file = csv(HEAD, ['C', c, 9, 1], ['B', b, 9, 1]);
  await expect(rig.send(file, visits('ended', { end_at: '+1h' }))).rejects.toThrow('has passed. Move it.');
  await rig.send(file, visits('ended', { end_at: '+2h' }));
  await rig.rung(b);
});

test.concurrent('the CLI prints the counts, and needs --force to withdraw most of a list', async () => {
  const rows = rig.fresh(3).map((phone, index) => ({ visit: index, phone, time: 9 }));
  const yaml = (contacts) =>
    `{name: Visits, from: '${CALLER_ID}', contacts: ${contacts}, id_column: visit, message: 'At {{time}}.', start_at: +1d}`;
  const folder = folderWith({
    'all.yaml': yaml('all.json'),
    'all.json': JSON.stringify(rows),
    'few.yaml': yaml('few.json'),
    'few.json': JSON.stringify([{ ...rows[0], time: 10 }]),
  });
  const run = (file, ...flags) => rig.cli(['campaign', 'start', file, '--key', 'cli', ...flags], folder);
  expect((await run('all.yaml')).code).toBe(0);
  const said = '0 added, 2 withdrawn, 1 changed, 0 told again';
  const [dry, refused] = await Promise.all([run('few.yaml', '--dry-run'), run('few.yaml')]);
  expect(dry).toMatchObject({ code: 1, stdout: expect.stringContaining(said) });
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('would withdraw 2 of the 3 rows'),
  });
  const forced = await run('few.yaml', '--force', '--json');
  expect(forced).toMatchObject({ code: 0, stderr: expect.stringContaining(said) });
  expect(JSON.parse(forced.stdout).update).toEqual(counts({ withdrawn: 2, changed: 1 }));
});

test('a call that was admitted and not yet dialed does not go with words that have changed', async () => {
  const [a, b, c] = rig.fresh(3);
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const { workflow } = rig.context.temporal;
  const begin = workflow.start.bind(workflow);
  const spy = jest.spyOn(workflow, 'start').mockImplementation((...call) => held.then(() => begin(...call)));
  const { id } = await rig.send(
    csv(HEAD, ['A', a, 9, 1], ['B', b, 9, 1], ['C', c, 9, 1]),
    visits('admitted'),
  );
  await until(async () => (await rig.rows(id)).every(({ state }) => state === 'calling'), 'admission');
  await rig.send(csv(HEAD, ['A', a, 10, 1], ['C', c, 9, 2]), visits('admitted'));
  release();
  await rig.finished(id).finally(() => spy.mockRestore());
  expect([a, b, c].map(rig.heard)).toEqual([['Come at 10.'], [], ['Come at 9.']]);
  expect((await rig.rows(id)).map(({ outcome }) => outcome)).toEqual(['delivered', 'cancelled', 'delivered']);
});
