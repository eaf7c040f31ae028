import { storeAlertLevels } from '../../src/ledger/alert-levels';
import { post } from '../../src/ledger/postings';
import { randomId } from '../../src/platform/ids';
import { formatUsd } from '../../src/platform/money';
import { readSettings } from '../../src/platform/settings';
import { phone, phones } from '../support/phones';
import { startRig } from '../support/rig';
import { newTenant } from './support';

let rig;
beforeAll(async () => (rig = await startRig({ roles: ['api'] })));
afterAll(() => rig.stop());

const charge = ({ id: tenantId }, ...amounts) =>
  post(
    rig.context.db,
    amounts.map((amount) => ({
      key: randomId(),
      tenantId,
      kind: 'message',
      debit: 'wallet',
      credit: 'revenue',
      amount,
      subject: 'a-text',
    })),
  );
const alertsOf = async ({ id }, kind) =>
  (
    await rig.sql('SELECT cleared_at FROM alerts WHERE subject = $1 AND kind = $2 ORDER BY id', [id, kind])
  ).map(({ cleared_at }) => (cleared_at ? 'cleared' : 'open'));

describe('funding', () => {
  test('a tenant becomes active once its top-ups come to USD 20, whatever was charged or adjusted before', async () => {
    const tenant = await newTenant(rig);
    await charge(tenant, 4000);
    await tenant.adjust('50', 'gift');
    expect(await tenant.topUp('19.99', 'a')).toMatchObject({ state: 'new', activates_at: '20.00' });
    expect(await tenant.topUp('0.01', 'b')).toMatchObject({
      state: 'active',
      activates_at: null,
      balance: '69.996',
    });
  });

  test('a reference is applied once, however concurrently it comes, and is refused with another amount', async () => {
    const [tenant, other] = [await newTenant(rig), await newTenant(rig)];
    const replies = await Promise.all(Array.from({ length: 10 }, () => tenant.topUp('25', 'invoice-1')));
    expect(replies.filter(({ result }) => result === 'applied')).toHaveLength(1);
    await expect(tenant.topUp('26', 'invoice-1')).rejects.toThrow('was used for USD 25.00, not USD 26.00');
    await tenant.adjust('-20', 'invoice-1');
    expect(await tenant.adjust('-20', 'invoice-1')).toMatchObject({
      result: 'already_applied',
      balance: '5.00',
    });
    await expect(tenant.adjust('20', 'invoice-1')).rejects.toThrow('was used for USD -20.00');
    expect(await other.topUp('26', 'invoice-1')).toMatchObject({ result: 'applied', balance: '26.00' });
  });

  test.each(['0', '-5', '1.0000001', '1,000', '1e3', '', '2000000', 20])(
    'a top-up of %j is refused',
    async (amount) => {
      await expect(
        rig.api.send('POST', '/tenants/default/topups', { amount, reference: 'a' }),
      ).rejects.toThrow(/amount: must/);
    },
  );

  test('a suspension outlasts a top-up, and its end does not stand in for activation', async () => {
    const tenant = await newTenant(rig);
    const change = async (name) => (await rig.api.send('POST', `${tenant.path}/${name}`)).state;
    expect([await change('suspend'), await change('resume')]).toEqual(['suspended', 'new']);
    await change('suspend');
    expect((await tenant.topUp('20', 'a')).state).toBe('suspended');
    expect(await change('resume')).toBe('active');
  });
});

describe('alerts', () => {
  test('a low balance is told once, and again only after funds have been added', async () => {
    const tenant = await newTenant(rig, { balance: '20' });
    await charge(tenant, 15_000_000);
    expect(await alertsOf(tenant, 'low_balance')).toEqual([]);
    await Promise.all([charge(tenant, 1), charge(tenant, 1), charge(tenant, 1)]);
    await charge(tenant, -10);
    await charge(tenant, 1_000_000);
    await tenant.topUp('0.50', 'too-little');
    expect(await alertsOf(tenant, 'low_balance')).toEqual(['open']);
    await tenant.topUp('10', 'enough');
    await charge(tenant, 12_000_000);
    expect(await alertsOf(tenant, 'low_balance')).toEqual(['cleared', 'open']);
  });

  test('a spend near the monthly level is told once a month', async () => {
    const tenant = await newTenant(rig, { balance: '5000' });
    await charge(tenant, 899_999_999);
    await tenant.adjust('-100', 'not-spend');
    expect(await alertsOf(tenant, 'monthly_spend')).toEqual([]);
    await charge(tenant, 1);
    await charge(tenant, 200_000_000);
    expect(await alertsOf(tenant, 'monthly_spend')).toEqual(['open']);

    await rig.sql(
      `UPDATE wallets SET month = month - interval '1 month', spend_alerted_in = month - interval '1 month' WHERE tenant_id = $1`,
      [tenant.id],
    );
    expect((await tenant.show()).month_spend).toBe('0.00');
    await charge(tenant, 1_000_000);
    expect([(await tenant.show()).month_spend, await alertsOf(tenant, 'monthly_spend')]).toEqual([
      '1.00',
      ['cleared'],
    ]);
    await charge(tenant, 950_000_000);
    expect(await alertsOf(tenant, 'monthly_spend')).toEqual(['cleared', 'open']);
  });

  test("the levels are the tenant's own, or else those of the settings; a postpaid balance is never low", async () => {
    await storeAlertLevels(rig.context.db, readSettings({ RINGTRUE_LOW_BALANCE_USD: '19' }));
    const tenants = [
      await newTenant(rig, { balance: '20' }),
      await newTenant(rig, { balance: '20', low_balance: '2' }),
      { id: 'default' },
    ];
    for (const tenant of tenants) await charge(tenant, 2_000_000);
    await storeAlertLevels(rig.context.db, rig.context.settings);
    expect(await Promise.all(tenants.map((tenant) => alertsOf(tenant, 'low_balance')))).toEqual([
      ['open'],
      [],
      [],
    ]);
  });
});

describe('the ledger', () => {
  test('Postgres refuses an unbalanced posting and any change to a past one', async () => {
    await newTenant(rig, { balance: '20' });
    const insert = (debit, credit) =>
      rig.sql(
        `INSERT INTO ledger_postings (key, tenant_id, kind, debit, credit, amount, subject) VALUES ('k', 'default', 'call', $1, $2, 1, 's')`,
        [debit, credit],
      );
    await expect(insert('wallet', null)).rejects.toThrow('not-null');
    await expect(insert('wallet', 'wallet')).rejects.toThrow('check constraint');
    for (const change of [
      'UPDATE ledger_postings SET amount = 1',
      'DELETE FROM ledger_postings',
      'TRUNCATE ledger_postings',
    ])
      await expect(rig.sql(change)).rejects.toThrow('append-only');
    expect(await rig.sql('SELECT sum(amount) FROM ledger_entries')).toEqual([{ sum: 0 }]);
  });

  test('statements add up to the balance, and each period opens where the last one closed', async () => {
    const tenant = await newTenant(rig);
    await rig.sql(
      `INSERT INTO ledger_postings (key, tenant_id, kind, debit, credit, amount, subject, posted_at)
       SELECT 'old-' || n, $1, 'message', 'wallet', 'revenue', n, 'a-text', '2020-01-31T00:00Z'::timestamptz + n / 1500 * interval '12 hours'
       FROM generate_series(1, 4500) n`,
      [tenant.id],
    );
    await tenant.adjust('30', '=1+1', '@SUM(1), "quoted"');
    const total = (rows) => formatUsd(rows.reduce((sum, { amount }) => sum + Math.round(amount * 1e6), 0));
    const [january, since] = [
      await tenant.statement({ to: '2020-02-01' }),
      await tenant.statement({ from: '2020-02-01' }),
    ];

    expect([january.length, since.length]).toEqual([1 + 2999, 1 + 1501 + 1]);
    expect([total(january), january.at(-1).balance]).toEqual(['-4.4985', '-4.4985']);
    expect(since[0]).toMatchObject({
      kind: 'opening_balance',
      time: '2020-02-01T00:00:00.000Z',
      balance: '-4.4985',
    });
    expect([total(since), total(await tenant.statement())]).toEqual(
      Array(2).fill((await tenant.show()).balance),
    );
    expect(since.at(-1)).toMatchObject({ reference: "'=1+1", reason: `'@SUM(1), "quoted"` });
    const entries = await rig.api.list(`${tenant.path}/ledger`);
    expect([entries[0].reference, new Set(entries.map(({ id }) => id)).size]).toEqual(['=1+1', 4501]);
    await expect(tenant.statement({ from: '2020-02-01', to: '2020-01-01' })).rejects.toThrow('earlier');
  });
});

describe('tenants', () => {
  test('a number has one owner, and stays while a campaign calls from it', async () => {
    const tenant = await newTenant(rig, { balance: '20' });
    await expect(
      rig.api.send('POST', '/tenants', { id: 'rival', numbers: [phone(1700), tenant.number] }),
    ).rejects.toThrow(`belongs to tenant "${tenant.id}"`);
    await expect(rig.api.get('/tenants/rival')).rejects.toThrow('There is no tenant');
    await expect(rig.start(phones(1), { from: [tenant.number] })).rejects.toThrow(
      'is not a number of tenant "default"',
    );

    const id = await tenant.start(phones(1));
    const remove = () =>
      rig.api.send('DELETE', `${tenant.path}/numbers/${encodeURIComponent(tenant.number)}`);
    await expect(remove()).rejects.toThrow(`Campaign ${id} calls from`);
    await rig.api.send('POST', `/campaigns/${id}/cancel`);
    expect((await remove()).numbers).toEqual([]);
  });

  test("a tenant's key reads its own account only, and changes none of it", async () => {
    const [tenant, other] = [await newTenant(rig, { balance: '20' }), await newTenant(rig)];
    const own = await tenant.client();
    expect(await own.list('/tenants')).toMatchObject([{ id: tenant.id, balance: '20.00' }]);
    for (const part of ['', '/ledger', '/statement', '/rates'])
      await expect(own.download(other.path + part)).rejects.toThrow('There is no tenant');
    await expect(own.get(`${tenant.path}/usage`)).rejects.toThrow('operator');
    for (const change of [
      'PATCH ',
      'PUT /rates',
      'POST /topups',
      'POST /adjustments',
      'POST /resume',
      'POST /numbers',
    ]) {
      const [method, part] = change.split(' ');
      await expect(own.send(method, tenant.path + part, {})).rejects.toThrow('operator');
    }
  });

  test('the commands create, fund, change and show a tenant', async () => {
    const run = (line) => rig.cli(line.split(' '));
    const json = async (line) => JSON.parse((await run(`${line} --json`)).stdout);
    expect(
      (await run(`tenant create acme --number ${phone(1701)} --number ${phone(1702)} --max-channels 2`))
        .stdout,
    ).toContain('active once its top-ups come to USD 20.00');
    await run('tenant topup acme 25 --reference first');
    expect(await run('tenant topup acme 26 --reference first')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('was used for'),
    });
    await run('tenant adjust acme -1.25 --reference fee --reason Rent');
    await run(`tenant update acme --max-channels none --callback-number ${phone(1703)}`);
    expect(await json('tenant show acme')).toMatchObject({
      state: 'active',
      balance: '23.75',
      held: '0.00',
      numbers: [phone(1701), phone(1702)],
      max_channels: null,
      callback_number: phone(1703),
    });
    const [{ month }] = await rig.sql(
      `SELECT to_char(max(posted_at) AT TIME ZONE 'UTC', 'YYYY-MM') AS month FROM ledger_postings`,
    );
    expect((await run(`tenant statement acme --month ${month}`)).stdout).toMatch(
      /adjustment,fee,Rent,-1.25,23.75\s+$/,
    );
  });
});
