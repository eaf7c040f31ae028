import { draft, planOf, start } from './drafts';
import { CALLER_ID, phone } from '../support/phones';
import { LISTENER, startRig } from '../support/rig';

let rig;
beforeAll(async () => void (rig = await startRig({ timeScale: 40, behaviour: { callee: () => LISTENER } })));
afterAll(() => rig.stop());

const later = { start_at: '+30d' };
const dialsTo = (to) => rig.simulator.record.legs.filter((leg) => leg.to === to).length;
const startOf = async (contacts, definition, options?) =>
  start(rig, await draft(rig, contacts, definition), options);
const outcomesOf = async ({ id }) => (await rig.exported(id)).map(({ outcome }) => outcome);

describe('the same words for the same number', () => {
  test('a list with one more row rings only that row, for 12 hours', async () => {
    const words = { message: 'One more row.' };
    const first = await startOf([phone(0), phone(1)], words);
    await rig.finished(first.id);

    const id = await draft(rig, [phone(0), phone(1), phone(2)], words);
    const reason = `campaign ${first.id} reached this number with the same words in the last 12 hours`;
    expect(await planOf(rig, id)).toMatchObject({
      to_call: 1,
      already_served: 2,
      not_called: [{ outcome: 'duplicate', reason, rows: 2 }],
      refused: [{ line: 2, reason }, { line: 3 }],
      samples: [{ phone: phone(2) }],
    });
    expect(await rig.api.get(`/campaigns/${id}/plan?again=true`)).toMatchObject({
      to_call: 3,
      already_served: 0,
    });
    await start(rig, id);
    expect((await rig.finished(id)).totals.outcomes).toEqual({ duplicate: 2, delivered: 1 });
    expect([0, 1, 2].map((n) => dialsTo(phone(n)))).toEqual([1, 1, 1]);

    await rig.sql(`UPDATE campaigns SET started_at = now() - interval '14 hours' WHERE id = $1`, [first.id]);
    await rig.sql(`UPDATE calls SET settled_at = now() - interval '13 hours' WHERE phone = $1`, [phone(0)]);
    expect(
      (await planOf(rig, await draft(rig, [phone(0), phone(1), phone(3)], words))).refused,
    ).toMatchObject([{ phone: phone(1) }]);
  });

  test('drafts that are made first and started together queue each number once', async () => {
    const words = { ...later, message: 'Together.' };
    const ids = await Promise.all([11, 12, 13, 14].map((n) => draft(rig, [phone(10), phone(n)], words)));
    const started = await Promise.all(ids.map((id) => start(rig, id)));
    expect(started.map(({ totals }) => totals.remaining).sort()).toEqual([1, 1, 1, 2]);
  });

  test('siblings on one phone are no duplicates, whatever the columns are called or their order', async () => {
    await startOf(`phone,name\n${phone(20)},Ada\n`, { ...later, message: 'For {{name}}.' });
    const both = await startOf(`child,phone\nAda,${phone(20)}\nBen,${phone(20)}\n`, {
      ...later,
      message: 'For {{child}}.',
    });
    expect(await outcomesOf(both)).toEqual(['duplicate', '']);
    expect(
      await outcomesOf(
        await startOf(`phone,name\n${phone(20)},Ada\n`, { ...later, message: 'To {{name}}.' }),
      ),
    ).toEqual(['']);
  });

  test('again, a key and single calls are exempt, and a cancelled campaign has nobody queued', async () => {
    const words = { ...later, message: 'Exempt.' };
    const call = (to) => rig.api.send('POST', '/calls', { ...words, from: CALLER_ID, to });
    await call(phone(30));
    const first = await startOf([phone(30), phone(35)], words);
    const others = [
      await startOf([phone(30), phone(31)], words, { again: true }),
      await startOf([phone(30), phone(32)], { ...words, key: 'exempt' }),
    ];
    for (const started of [first, ...others]) expect(started.totals.remaining).toBe(2);
    expect((await call(phone(30))).totals.remaining).toBe(1);
    await rig.api.send('POST', `/campaigns/${first.id}/cancel`);
    expect((await startOf([phone(35)], words)).totals.remaining).toBe(1);
  });

  test('a second redial does not ring those whom the first reached', async () => {
    const source = await startOf([phone(40), '555'], { ...later, message: 'Redial.' });
    await rig.api.send('POST', `/campaigns/${source.id}/cancel`);
    await rig.finished(source.id);
    const redial = async (outcomes) => {
      const { id } = await rig.api.send('POST', `/campaigns/${source.id}/redial`, { outcomes });
      return (await start(rig, id)).id;
    };
    await rig.finished(await redial(['cancelled']));
    await rig.sql(`UPDATE contacts SET phone = $2, outcome = 'expired' WHERE campaign_id = $1 AND line = 3`, [
      source.id,
      phone(41),
    ]);
    const second = await redial(['cancelled', 'expired']);
    expect((await rig.finished(second)).totals.outcomes).toEqual({ duplicate: 1, delivered: 1 });
    expect(dialsTo(phone(40))).toBe(1);
  });
});

describe('starting an open campaign again', () => {
  test('applies another schedule, pace and caller id', async () => {
    const words = { message: 'Changed.' };
    const { id } = await startOf([phone(50)], { ...words, ...later });
    const next = await draft(rig, [phone(50)], { ...words, from: phone(59), max_channels: 2, end_at: '+1h' });
    const changed = ['end_at', 'from', 'max_channels', 'start_at'];
    expect((await planOf(rig, next)).changes.sort()).toEqual(changed);
    const resumed = await start(rig, next);
    expect(resumed).toMatchObject({ id, result: 'resumed', max_channels: 2, start_at: null });
    expect(resumed.changes.sort()).toEqual(changed);
    await rig.finished(id);
    expect(rig.simulator.record.legs.at(-1)).toMatchObject({ to: phone(50), from: phone(59) });
  });

  test('with the same file moves no relative time, and keeps a pace that was set by hand', async () => {
    const same = { ...later, end_at: '+31d', max_channels: 4, message: 'Unchanged.' };
    const { id, start_at, end_at } = await startOf([phone(51)], same);
    await rig.api.send('PATCH', `/campaigns/${id}`, { max_channels: 1 });
    expect(await startOf([phone(51)], same)).toMatchObject({
      id,
      start_at,
      end_at,
      max_channels: 1,
      changes: [],
    });
  });

  test.each([
    [{ urgent: true }, 'urgent cannot change'],
    [{ retry: { max_attempts: 2 } }, 'retry cannot change'],
    [{ calling_hours: { from: '09:00' } }, 'calling_hours cannot change'],
    [{ end_at: '+1d' }, 'must be after'],
  ])('refuses %j', async (change, cause) => {
    const same = { ...later, message: 'Fixed.' };
    await startOf([phone(52)], same);
    await expect(startOf([phone(52)], { ...same, ...change })).rejects.toThrow(cause);
  });

  test('under a key refuses other words, and takes the same rows in any order', async () => {
    const keyed = { ...later, key: 'monday', message: 'Hi {{name}}.' };
    const [ada, ben] = [`Ada,${phone(53)}`, `Ben,${phone(54)}`];
    const file = (...rows) => ['name,phone', ...rows].join('\n');
    const { id } = await startOf(file(ada, ben), keyed);
    expect(await startOf(file(ben, ada), keyed)).toMatchObject({ id, result: 'resumed' });
    await expect(startOf(file(ada, ben), { ...keyed, message: 'Bye {{name}}.' })).rejects.toThrow(
      'a different message',
    );
  });
});
