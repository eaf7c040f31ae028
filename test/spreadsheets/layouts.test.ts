import fc from 'fast-check';
import { phone } from '../support/phones';
import { read } from './read';

const [A, B, C] = ['202-555-0111', '202-555-0112', '202-555-0113'];
const outcomesOf = async (file, options = {}) =>
  (await read(file, options)).rows.map(({ line, outcome }) => `${line} ${outcome ?? 'called'}`).join(', ');

describe('the header', () => {
  test.each([
    [
      'a label beside a number with an extension',
      `Name,Type,Best Phone\nAl,Cell,${A} x2\nBo,Cell,${B}`,
      '2 invalid_number, 3 called',
    ],
    [
      'a label in a row with no number',
      `Name,Phone 1 - Type,Phone 1 - Value\nAl,Home,${A}\nBo,Mobile,\nCy,Mobile,${C}`,
      '2 called, 3 invalid_number, 4 called',
    ],
    [
      'a label in the first row of a list with no header',
      `Al,Mobile,none\nBo,Mobile,${B}`,
      '1 invalid_number, 2 called',
    ],
    [
      'a label where a number should be',
      `Al,${A}\nBo,${B}\nCy,mobile\nDi,${C}`,
      '1 called, 2 called, 3 invalid_number, 4 called',
    ],
    ['a heading in the middle of one column', `${A}\nMobile\n${B}`, '1 called, 2 invalid_number, 3 called'],
    [
      'the same header twice',
      `name,phone\nAl,${A}\nname,phone\nBo,${B}`,
      '2 called, 3 invalid_number, 4 called',
    ],
    ["the office's number above it", `Phone,${A}\nname,phone\nBo,${B}`, '1 suppressed, 3 called'],
    ['a title with dates', `Phone list 2026-2027\nMade on 1/4/2027 9:12:30\nphone,name\n${A},Al`, '4 called'],
  ])('is found with %s', async (_what, file, outcomes) => expect(await outcomesOf(file)).toBe(outcomes));

  test('never costs a row that holds a number', () => {
    const cell = fc.constantFrom(
      '',
      'Al',
      'Mobile',
      'phone',
      'Cell',
      'Type',
      A,
      `${B} x2`,
      `call ${C}`,
      '2025550114',
    );
    return fc.assert(
      fc.asyncProperty(fc.array(fc.array(cell, { maxLength: 3 }), { maxLength: 6 }), async (table) => {
        const lines = table.map((cells) => cells.join());
        const list = await read(lines.join('\n')).catch((error) => void expect(error.kind).toBe('invalid'));
        const withNumbers = lines.flatMap((line, n) => (line.includes('555') ? n + 1 : []));
        if (list) expect(list.rows.map(({ line }) => line)).toEqual(expect.arrayContaining(withNumbers));
      }),
      { seed: 14, numRuns: 1000 },
    );
  });
});

describe('the phone column', () => {
  test.each([
    'Preferred Phone',
    'Phone #',
    'parentphone',
    'Tel.',
    'HomeTel2',
    'Teléfono móvil',
    'Telefonnummer',
    'Nr telefonu',
    'Contact No',
    'Handynummer',
    'Phone (daytime)',
  ])('may be named %s', async (name) => {
    const file = `Hotel,Phone type,Phone ID,Last phone call,Fax,${name}\nElm,Cell,2025550150,2027-01-04 09:30,${B},${A}`;
    expect((await read(file)).rows).toMatchObject([{ phone: '+12025550111' }]);
  });

  test.each([
    [`Pupil,Cell Phone,Parent Phone\nMia,${A},${B}`, 'Cell Phone, Parent Phone.'],
    [`Pupil,Mobile,Mother\nMia,${A},${B}`, 'Mobile, Mother.'],
    [
      'Cell,Home,Account Phone,Account\n2025550111,2025550112,2025550113,2025550114',
      'Cell, Home, Account Phone.',
    ],
    [`Preferred Phone\tCell Phone\tCellPhonePrefix\n${A}\t\t1`, 'Preferred Phone, Cell Phone.'],
    [`Mia,${A},${B}`, 'column2, column3.'],
  ])('is asked for in %j', (file, names) =>
    expect(read(file)).rejects.toThrow(`several phone columns: ${names}`),
  );

  test('is the one named phone, and the others are named as unused', async () =>
    expect((await read(`Name,Phone,Mobile,DNC\nAl,${A},${B},0`)).use).toEqual({
      sheet: null,
      unused_sheets: [],
      header_line: 1,
      used_columns: [
        { name: 'Phone', for: ['phone'] },
        { name: 'DNC', for: ['do_not_call'] },
      ],
      unused_columns: ['Name', 'Mobile'],
      unused_phone_columns: ['Mobile'],
    }));
});

test('errors and NULL are empty values, and names that look like them are not', async () => {
  const missing = [
    '#N/A',
    '#VALUE!',
    '#DIV/0!',
    '#NAME?',
    '#¡REF!',
    '#NV',
    '#WERT!',
    'Err:502',
    '########',
    'NULL',
    'null',
    '\\N',
    'NaN',
  ];
  const values = ['Null', 'Nan', 'Na', '#4', '#12B', 'Errol'];
  const { rows } = await read(
    ['phone,name', ...[...missing, ...values].map((value, n) => `${phone(n)},${value}`)].join('\n'),
  );
  expect(rows.map(({ cells }) => cells[1])).toEqual([...missing.map(() => ''), ...values]);
});

test.each([
  ['Do Not Call', '1', '0'],
  ['DoNotCall__c', 'TRUE', 'FALSE'],
  ['dnc_flag', 'x', ''],
  ["Don't call", '✓', '-'],
  ['Do Not Contact?', '2026-05-01', 'No'],
  ['Do not allow Phone Calls', 'Do Not Allow', 'Allow'],
  ['Opted out', 'yes', '#N/A'],
  ['No llamar', 'sí', 'no'],
  ['OK to call', 'N', 'Y'],
  ['Lead Status', 'Do Not Call', 'Open'],
])('a column %j with %j keeps a row from being called, and with %j does not', async (name, marked, clear) =>
  expect(await outcomesOf(`phone,${name}\n${A},${marked}\n${B},${clear}`)).toBe('2 suppressed, 3 called'),
);

test.each(['Email Opt Out', 'Do Not Mail', 'DNC checked on', 'Contact No', 'Calls'])(
  'a column %j marks nobody',
  async (name) => expect(await outcomesOf(`phone,${name}\n${A},1`)).toBe('2 called'),
);
