import { Readable } from 'node:stream';
import { readRateFile } from '../../src/ledger/rate-file';
import { ratesFor } from '../../src/ledger/rates';
import { folderWith } from '../support/cli';
import { startRig } from '../support/rig';
import { newTenant, RATE_HEADER } from './support';

const DECK = `ISO,Origination Prefixes,Destination Prefixes,Interval 1,Interval N,Rate,Price Per Call,Exact Match
US,,"1202, 1212",6,6,0.005,,
GB,local,4420,60,60,0.003,,
GB,,4420,60,60,0.000007,0.01,false
GB,,44118,60,60,2,,true
`;

describe('a rates file', () => {
  const read = (file, options = {}) => readRateFile(Readable.from([file]), options);
  const LONDON = {
    prefix: '4420',
    perMinute: 7000,
    firstSecs: 30,
    nextSecs: 6,
    perSms: 1_500_000,
    perCall: 0,
    perTransfer: 0,
    perRecordedMinute: 0,
  };

  test.each([
    `${RATE_HEADER}\n4420,0.007,30,6,1.5`,
    `\uFEFFRates,January\r\n\r\nPrefix,Per Minute,First secs,Next secs,Per SMS,per_call\r\n+44 20,$0.0070,30.0,6.0,USD 1.50,\r\n,,,,,\r\n`,
    'prefix;per_minute;first_secs;next_secs;per_sms\n004420;0,007;30;6;1,500',
    `per_sms\tprefix\tper_minute\tfirst_secs\tnext_secs\n1.5000000000000002\t'4420\t7.00E-03\t30\t6`,
    `${RATE_HEADER}\n4420,.007,30,6,1.5\n4420,0.007,30,6,1.5`,
  ])('is read from %j', async (file) =>
    expect(await read(file)).toMatchObject({ rates: [LONDON], ignoredColumns: [] }),
  );

  test('may be in another encoding, and says which columns it does not use', async () => {
    const file = Buffer.from(`${RATE_HEADER},Région,per_cal\n4420,0.007,30,6,1.5,Londres,9`, 'latin1');
    expect(await read(file, { encoding: 'windows-1252' })).toMatchObject({
      rates: [LONDON],
      ignoredColumns: ['Région', 'per_cal'],
    });
  });

  test("may be Telnyx's deck, with a markup, less the rows that are not for every call", async () => {
    const { rates, leftOut, ignoredColumns } = await read(DECK, { markup: 12.5, perSms: 8000 });
    expect(
      rates.map(({ prefix, perMinute, firstSecs, perCall, perSms }) => [
        prefix,
        perMinute,
        firstSecs,
        perCall,
        perSms,
      ]),
    ).toEqual([
      ['1202', 5625, 6, 0, 8000],
      ['1212', 5625, 6, 0, 8000],
      ['4420', 8, 60, 11_250, 8000],
    ]);
    expect(leftOut.first).toEqual([
      { line: 3, prefix: '4420', reason: 'it is only for calls from "local"' },
      { line: 5, prefix: '44118', reason: 'it is only for that exact short number' },
    ]);
    expect(ignoredColumns).toEqual(['ISO']);
  });

  test.each([
    ['4.42E+03,0.007,30,6,0', 'prefix "4.42E+03" must be'],
    ['020,0.007,30,6,0', 'prefix "020" must be'],
    ['1202-1205,0.007,30,6,0', 'prefix "1202-1205" must be'],
    [',0.007,30,6,0', 'prefix is empty; write *'],
    ['44,,30,6,0', 'per_minute is empty'],
    ['44,-0.007,30,6,0', 'per_minute "-0.007" must be US dollars'],
    ['44,€0.007,30,6,0', 'per_minute "€0.007" must be US dollars'],
    ['44,"1,234.5",30,6,0', 'per_minute "1,234.5" must be US dollars'],
    ['44,0.0000005,30,6,0', 'per_minute "0.0000005" has more than six decimals'],
    ['44,1e99,30,6,0', 'per_minute "1e99" must be at most'],
    ['44,0,007,30,6,0', 'it has more cells than the header'],
    ['44,0.007,0,6,0', 'first_secs "0" must be whole seconds'],
    ['+1,0.008,60,60,0', 'this prefix has another rate on line 2'],
  ])('is refused for the row %j', (row, cause) =>
    expect(read(`${RATE_HEADER}\n1,0.007,60,60,0\n\n${row}`)).rejects.toThrow(`line 4: ${cause}`),
  );

  test.each([
    [RATE_HEADER, 'no rates'],
    [DECK.replace('1202, 1212', '1,202'), 'line 2: its commas may mark thousands'],
    ['prefix,rate\n1,0.01', 'no column per_minute, first_secs, next_secs, per_sms'],
    [`${RATE_HEADER},Per Minute\n1,0,1,1,0,1`, 'two columns named per_minute'],
  ])('is refused as %j', (file, cause) => expect(read(file)).rejects.toThrow(cause));
});

describe("a tenant's rates", () => {
  let rig;
  beforeAll(async () => (rig = await startRig({ roles: ['api'] })));
  afterAll(() => rig.stop());

  const fileOf = (prices) =>
    [RATE_HEADER, ...Object.entries(prices).map(([prefix, price]) => `${prefix},${price},60,60,0`)].join(
      '\n',
    );
  const NUMBERS = ['+12025550101', '+12125550101', '+442079460123'];
  async function pricesOf(id) {
    const rates = await ratesFor(rig.context.db, id, NUMBERS);
    return NUMBERS.map((number) => rates.get(number)?.perMinute);
  }

  test('are replaced or merged whole, and the longest prefix wins', async () => {
    const { id, path, importRates } = await newTenant(rig);
    expect(await importRates(fileOf({ 1: 1, 1202: 2, '*': 3 }))).toMatchObject({
      rates: 3,
      added: 2,
      changed: 1,
      removed: 0,
    });
    expect(await pricesOf(id)).toEqual([2e6, 1e6, 3e6]);
    const first = await rig.api.get(`${path}/rates`, { limit: 1 });
    const rest = await rig.api.get(`${path}/rates`, { cursor: first.next_cursor });
    expect([...first.data, ...rest.data].map(({ prefix }) => prefix)).toEqual(['*', '1', '1202']);

    await expect(importRates(fileOf({ 1: 5, 44: 'free' }))).rejects.toThrow('No rate was changed');
    expect(await importRates(fileOf({ 1: 1 }))).toMatchObject({ rates: 1, added: 0, changed: 0, removed: 2 });
    expect(await pricesOf(id)).toEqual([1e6, 1e6, undefined]);
    await importRates(fileOf({ 44: 4 }), { merge: true });
    expect(await pricesOf(id)).toEqual([1e6, 1e6, 4e6]);
  });

  test('keep their prices for texts when a deck is imported', async () => {
    const { id, importRates } = await newTenant(rig);
    await importRates(`${RATE_HEADER}\n1,1,60,60,0.02`);
    const args = ['rates', 'import', 'deck.csv', '--tenant', id, '--markup', '20%'];
    const { stderr } = await rig.cli(args, folderWith({ 'deck.csv': DECK }));
    expect(stderr).toMatch(/line 3: 4420 is left out.*for 1 of its prefixes is nothing/s);
    expect((await ratesFor(rig.context.db, id, NUMBERS)).get(NUMBERS[0])).toMatchObject({
      perMinute: 6000,
      perSms: 20_000,
    });
  });

  test('the default tenant can still call everywhere after an import', async () => {
    const folder = folderWith({ 'rates.csv': fileOf({ 1202: '0.005' }) });
    const { stdout } = await rig.cli(['rates', 'import', 'rates.csv', '--tenant', 'default'], folder);
    expect(stdout).toBe('Rates of default: 2 (1 added, 0 changed, 0 removed).\n');
    expect(await pricesOf('default')).toEqual([5000, 7000, 7000]);
  });
});
