import { Readable } from 'node:stream';
import { tidyCampaigns } from '../../src/campaigns/tidy';
import { draft, planOf, start } from './drafts';
import { CALLER_ID, phone, phones } from '../support/phones';
import { LISTENER, startRig } from '../support/rig';
import { until } from '../support/wait';

let rig;
beforeAll(async () => {
  rig = await startRig({ timeScale: 40, behaviour: { callee: () => LISTENER } });
});
afterAll(() => rig.stop());

const dialsTo = (to) => rig.simulator.record.legs.filter((leg) => leg.to === to).length;
const later = { start_at: '+30d' };

async function prepaidTenant(id, number, prefix) {
  await rig.sql(`INSERT INTO tenants (id, state) VALUES ($1, 'active')`, [id]);
  await rig.sql('INSERT INTO wallets (tenant_id) VALUES ($1) ON CONFLICT DO NOTHING', [id]);
  await rig.sql('INSERT INTO tenant_numbers (phone, tenant_id) VALUES ($1, $2)', [number, id]);
  await rig.sql(
    'INSERT INTO rates (tenant_id, prefix, per_minute, first_secs, next_secs) VALUES ($1, $2, 10000, 60, 60)',
    [id, prefix],
  );
  return { tenant: id, from: [number] };
}

describe('the plan', () => {
  test('accounts for every row, and rings nobody', async () => {
    await rig.sql(`INSERT INTO do_not_call (phone, source) VALUES ($1, 'operator')`, [phone(2)]);
    const file = [
      'name,phone,notes',
      `Ada,${phone(0)},first`,
      `Ada,(202) 555-0101,the same message again`,
      `Ben,${phone(0)},another patient`,
      `,${phone(1)},no name`,
      `Cy,${phone(2)},opted out`,
      'Di,555,',
      'Ed,+14165550101,Canada',
      'Flo,+19005550101,premium',
      `${'x'.repeat(3000)},${phone(3)},too long to speak`,
    ].join('\n');
    const plan = await planOf(rig, await draft(rig, file, { message: 'Hello {{name}}.', retry: {} }));

    // Two contacts, three attempts each, and a time limit of four minutes at 0.007.
    expect(plan).toMatchObject({ to_call: 2, most_cost: '0.168', obstacle: null, earlier: null });
    expect(plan.samples.map(({ message }) => message)).toEqual(['Hello Ada.', 'Hello Ben.']);
    expect(plan.opted_out).toMatchObject([{ line: 6, phone: phone(2) }]);
    expect(plan.refused.map(({ line, reason }) => [line, reason])).toEqual([
      [3, 'the same number and message as line 2'],
      [5, 'the message needs a value for "name"'],
      [7, 'not a valid phone number'],
      [8, 'a number in CA; add CA to allow_countries to call it'],
      [9, 'a premium-rate number'],
      [10, expect.stringContaining('longer than the 3000 characters')],
    ]);
    expect(plan.not_called.reduce((sum, { rows }) => sum + rows, 0)).toBe(7);
    expect(dialsTo(phone(0))).toBe(0);
  });

  test('counts the text for the unreached in the most that it can cost, by its parts', async () => {
    const file = `name,phone\nAda,${phone(0)}\nŁucja,${phone(1)}\n`;
    const costWith = async (more) =>
      Number((await planOf(rig, await draft(rig, file, { retry: { max_attempts: 2 }, ...more }))).most_cost);
    // The Ł makes it Unicode, and so two parts. Each costs 0.004.
    const withText = await costWith({ text_unreached: `{{name}}, ${'the water is off. '.repeat(5)}` });
    expect(withText - (await costWith({}))).toBeCloseTo(3 * 0.004, 6);
  });

  test('takes a country once it is allowed by name', async () => {
    const id = await draft(rig, ['+14165550101', '+442079460123'], { allow_countries: ['ca'] });
    expect(await planOf(rig, id)).toMatchObject({ to_call: 1, refused: [{ phone: '+442079460123' }] });
  });

  test('tells a prepaid tenant of destinations with no rate, and of funds that are short', async () => {
    const tenant = await prepaidTenant('rated', '+12025550199', '1202');
    const plan = await planOf(rig, await draft(rig, [phone(5), '+12125550101'], tenant));
    expect(plan).toMatchObject({
      to_call: 1,
      not_called: [{ reason: 'the tenant has no rate for this destination', rows: 1 }],
      warnings: [expect.stringContaining('USD 0.00 may not cover')],
    });
    await expect(
      draft(rig, [phone(5)], { ...tenant, keys: { 1: { transfer: '+12125550101' } } }),
    ).rejects.toThrow('no rate for +12125550101');
  });

  test('an unknown column stops the start', () =>
    expect(draft(rig, [phone(5)], { message: 'Hi {{nmae}}' })).rejects.toThrow('no column "nmae"'));

  test('a campaign that cannot finish in time is refused with the channels it needs, unless forced', async () => {
    const id = await draft(rig, phones(900), { start_at: '+3600s', end_at: '+3640s' });
    const { channels_needed: needed } = await planOf(rig, id);
    expect(needed).toBeGreaterThan(5);
    await expect(start(rig, id)).rejects.toThrow(`It needs ${needed} channels`);
    expect(await start(rig, id, { force: true })).toMatchObject({ result: 'started' });
  });
});

describe('identity', () => {
  const list = `name,phone\nAda,${phone(10)}\nBen,${phone(11)}\n`;
  const script = { ...later, message: 'Hello {{name}}.' };
  const startOf = async (contacts, definition) => start(rig, await draft(rig, contacts, definition));

  test('is the script and the rows, however they are spelled or ordered', async () => {
    const { id } = await startOf(list, script);
    const respelled = 'Mobile;Name;Exported\n202.555.0112;Ben;today\n(202) 555-0111; Ada ;today\n';
    expect(await startOf(respelled, { ...script, name: 'Other', max_channels: 2 })).toMatchObject({
      id,
      result: 'resumed',
    });
    await rig.sql(`INSERT INTO do_not_call (phone, source) VALUES ($1, 'operator')`, [phone(11)]);
    expect(await startOf(list, script)).toMatchObject({ id, result: 'resumed' });
  });

  test.each([
    ['other people', list.replace('Ada', 'Eve'), {}],
    ['another voice', list, { voice: 'AWS.Polly.Matthew' }],
    ['another language', list, { language: 'pl-PL' }],
    ['another phrase', list, { phrases: { opted_out: 'Bye.' } }],
  ])('differs with %s', async (_what, contacts, change) => {
    await startOf(list, script);
    expect((await startOf(contacts, { ...script, ...change })).result).toBe('started');
  });

  test('is the key when one is given', async () => {
    const { id } = await startOf([phone(12)], { ...later, key: 'monday' });
    expect(await startOf([phone(12)], { ...later, key: 'monday' })).toMatchObject({ id, result: 'resumed' });
    expect((await startOf([phone(12)], { ...later, key: 'tuesday' })).result).toBe('started');
  });

  test('makes one campaign of eight simultaneous starts', async () => {
    const starts = await Promise.all(Array.from({ length: 8 }, () => startOf([phone(14)], later)));
    expect(new Set(starts.map(({ id }) => id)).size).toBe(1);
  });
});

describe('drafts', () => {
  test('an interrupted import leaves a list that cannot be started', async () => {
    const { id } = await rig.api.send('POST', '/campaigns', { name: 'Cut', from: CALLER_ID, message: 'Hi.' });
    const file = new Readable({ read() {} });
    file.push(`phone,notes\n${phones(1900).join(`,${'x'.repeat(50)}\n`)}`);
    const upload = rig.api.send('PUT', `/campaigns/${id}/contacts`, file);
    await until(() => file.readableDidRead && file.readableLength === 0, 'the first rows to be sent');
    file.destroy(new Error('the disk went away'));

    await expect(upload).rejects.toThrow();
    await expect(start(rig, id)).rejects.toThrow('no complete contact list');
    expect(await rig.sql('SELECT FROM contacts WHERE campaign_id = $1', [id])).toEqual([]);
  });

  test('a file that is refused halfway leaves the list that was there', async () => {
    const id = await draft(rig, phones(3, 20));
    const bad = `phone\n${phones(1900).join('\n')}\n"never closed\n${'x'.repeat(5_000_000)}`;
    await expect(rig.api.send('PUT', `/campaigns/${id}/contacts`, Readable.from([bad]))).rejects.toThrow(
      'Line 1902',
    );
    expect((await rig.api.get(`/campaigns/${id}`)).totals.contacts).toBe(3);
  });

  test('one that is left for a day is removed, and a started campaign is not', async () => {
    const [old, fresh, started] = [
      await draft(rig, [phone(30)]),
      await draft(rig, [phone(30)]),
      await rig.start([phone(31)], later),
    ];
    await rig.sql(`UPDATE campaigns SET created_at = now() - interval '25 hours' WHERE id = ANY ($1)`, [
      [old, started],
    ]);
    while (await tidyCampaigns(rig.context));
    const left = await rig.sql('SELECT campaign_id AS id FROM contacts WHERE campaign_id = ANY ($1)', [
      [old, fresh, started],
    ]);
    expect(left.map(({ id }) => id).sort()).toEqual([fresh, started].sort());
    await expect(rig.api.send('DELETE', `/campaigns/${started}`)).rejects.toThrow('no longer a draft');
  });

  test('a file is previewed before there is a message', async () => {
    const file = Readable.from(['Patients\n\nName;Mobile\nAda;202 555 0101\nAda;+12025550101\nBen;12\n']);
    expect(await rig.api.send('POST', '/contacts/preview', file, { country: 'US' })).toMatchObject({
      columns: ['Name', 'Mobile'],
      phone_column: 'Mobile',
      header_line: 3,
      counts: { rows: 3, accepted: 1, refused: 1, duplicates: 1 },
      refused: [{ line: 5 }, { line: 6, reason: 'not a valid phone number' }],
    });
  });
});

describe('a single call', () => {
  const call = (more) =>
    rig.api.send('POST', '/calls', {
      from: CALLER_ID,
      message: 'Hello {{name}}.',
      values: { name: 'Ada' },
      calling_hours: 'any',
      ...more,
    });

  test('rings once for one key, and stays out of the list of campaigns', async () => {
    const { id } = await call({ to: phone(40), key: 'order 7' });
    expect((await rig.finished(id)).totals.outcomes).toEqual({ delivered: 1 });
    expect(await call({ to: phone(40), key: 'order 7' })).toMatchObject({ id, result: 'already_finished' });
    expect(dialsTo(phone(40))).toBe(1);
    expect(rig.simulator.record.legs.at(-1).speeches[0].content).toBe('Hello Ada.');
    expect((await rig.api.list('/campaigns')).map((listed) => listed.id)).not.toContain(id);
    expect(await rig.api.list('/campaigns', { single: true })).toMatchObject([{ id }]);
  });

  test('is refused with the reason, and leaves no draft', async () => {
    await expect(call({ to: '+1202555', name: 'Refused' })).rejects.toThrow('not a valid phone number');
    expect(await rig.sql(`SELECT FROM campaigns WHERE name = 'Refused'`)).toEqual([]);
  });
});
