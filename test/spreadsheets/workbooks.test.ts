import { number, partsOf, row, rowsOf, text, workbook, zipped } from './build-workbook.cjs';
import { read } from './read';

const JO = '+12025550143';
const DATE = 1;
const CLOCK = 2;
const MONEY = 3;
const LONG_DATE = 4;
const DURATION = 5;

const HEADER = row(1, text('A1', 'phone'), text('B1', 'value'));

const shown = async (cell, options = {}, parts = {}) =>
  (await read(workbook({ List: HEADER + row(2, text('A2', JO), cell) }, parts), options)).rows[0].cells[1];

test.each([
  ['a date', number('B2', 46447, DATE), '3/1/2027'],
  ['a date in words', number('B2', 46447, LONG_DATE), 'Monday, March 1'],
  ['a time', number('B2', 0.604166666666667, CLOCK), '2:30 PM'],
  ['money', number('B2', 1234.5, MONEY), '$1,234.50'],
  ['a sum of floats', '<c r="B2"><f>0.1+0.2</f><v>0.30000000000000004</v></c>', '0.3'],
  ['a date written as text', `<c r="B2" t="d" s="${DATE}"><v>2027-03-01T00:00:00</v></c>`, '3/1/2027'],
  ['an error', '<c r="B2" t="e"><v>#N/A</v></c>', ''],
  [
    'a cell written both as a value and as text',
    '<c r="B2" t="inlineStr"><v>25</v><is><t>25</t></is></c>',
    '25',
  ],
  ['a number with a copy as text', '<c r="B2"><v>25</v><is><t>25</t></is></c>', '25'],
])('%s is read as it is shown', async (_what, cell, expected) => expect(await shown(cell)).toBe(expected));

test("a short date follows the campaign's country, and the workbook's epoch", async () => {
  expect(await shown(number('B2', 46447, DATE), { country: 'GB' })).toBe('01/03/2027');
  expect(await shown(number('B2', 44985, DATE), {}, { properties: 'date1904="1"' })).toBe('3/1/2027');
});

test('a shared text is whole, without its pronunciation hint', async () => {
  const texts = '<si><t/></si><si><r><t>Zoë </t></r><r><t>&amp; Al</t></r><rPh><t>zo-ee</t></rPh></si>';
  expect(await shown('<c r="B2" t="s"><v>1</v></c>', {}, { texts })).toBe('Zoë & Al');
});

test('rows keep their numbers, long numbers their digits, and a note beside the table does no harm', async () => {
  const rows =
    row(2, text('B2', 'Patients')) +
    row(4, text('B4', 'Name'), text('D4', 'Mobile')) +
    row(7, text('B7', 'Jo'), number('D7', '4.42079460123E+11'), text('G7', 'ask first'));
  expect((await read(workbook({ List: rows }), { country: 'GB' })).rows).toMatchObject([
    { line: 7, phone: '+442079460123' },
  ]);
});

test('the first visible sheet is read, unless another is named', async () => {
  const file = workbook({
    Hidden: HEADER,
    Notes: row(1, text('A1', 'Read me')),
    List: HEADER + row(2, text('A2', JO)),
  });
  await expect(read(file)).rejects.toThrow('Choose another with `sheet`');
  expect((await read(file, { sheet: 'list' })).rows).toMatchObject([{ phone: JO }]);
  await expect(read(file, { sheet: 'May' })).rejects.toThrow('Its sheets are: Hidden, Notes, List');
});

test('a duration is the same in a workbook that counts from 1904', async () =>
  expect(await shown(number('B2', 1.0625, DURATION), {}, { properties: 'date1904="1"' })).toBe('25:30:00'));

test('the parts of a workbook are found wherever its links put them', async () => {
  const parts = Object.entries(partsOf({ List: HEADER + row(2, text('A2', JO)) }));
  const file = zipped({
    ...Object.fromEntries(
      parts.map(([path, xml]) => [path.replace('xl/', '').replace('workbook', 'book'), xml]),
    ),
    '_rels/.rels':
      '<Relationships><Relationship Id="b" Type="x/officeDocument" Target="/book.xml"/></Relationships>',
  });
  expect((await read(file)).rows).toMatchObject([{ phone: JO }]);
});

test('a merged cell is the value of each row and column that it covers, but a title stays one', async () => {
  const table = [
    ['Visits'],
    ['day', 'phone', 'room', 'door'],
    ['Monday', '202-555-0111', 'Hall'],
    ['', '202-555-0112', 'Lab', 'East'],
    ['stale', '202-555-0113', 'Lab', 'West'],
    ['', '202-555-0114', 'Lab', 'West'],
  ];
  const after = `<mergeCells>${['A1:D1', 'A3:A5', 'C3:D3'].map((ref) => `<mergeCell ref="${ref}"/>`).join('')}</mergeCells>`;
  const { rows } = await read(workbook({ List: rowsOf(table) }, { after }));
  expect(rows.map(({ cells }) => [cells[0], cells[3]])).toEqual([
    ['Monday', 'Hall'],
    ['Monday', 'East'],
    ['Monday', 'West'],
    ['', 'West'],
  ]);
});

test('thousands of merged cells are all found, however the sheet is cut into pieces', async () => {
  const table = [
    ['day', 'phone'],
    ...Array.from({ length: 6000 }, (_none, n) => [n % 2 ? '' : `day ${n}`, JO]),
  ];
  const after = Array.from(
    { length: 3000 },
    (_none, n) => `<mergeCell ref="A${2 * n + 2}:A${2 * n + 3}"/>`,
  ).join('');
  const { rows } = await read(workbook({ List: rowsOf(table) }, { after }));
  expect(rows.map(({ cells }) => cells[0])).toEqual(rows.map((_row, n) => `day ${n - (n % 2)}`));
});

test('hidden rows are suppressed unless they are asked for, and make no visible row a duplicate', async () => {
  const file = workbook({ List: rowsOf([['phone'], [JO], [JO], ['202-555-0111']], [2, 4]) });
  const outcomes = async (options?) => (await read(file, options)).rows.map(({ outcome }) => outcome);
  expect(await outcomes()).toEqual(['suppressed', undefined, 'suppressed']);
  expect(await outcomes({ include_hidden_rows: true })).toEqual([undefined, 'duplicate', undefined]);
});

describe('a workbook is refused', () => {
  test('if its XML is nested deeply', () =>
    expect(read(workbook({ List: HEADER + '<a>'.repeat(2_000_000) }))).rejects.toThrow(
      'more than 64 levels deep',
    ));
  test('if it unzips to far more than its size', () =>
    expect(read(workbook({ List: HEADER + '<a/>'.repeat(2_000_000) }))).rejects.toThrow(
      '200 times its size',
    ));

  const withClaimedSize = (bytes) => {
    const file = workbook({ List: HEADER + row(2, text('A2', JO)) });
    // The size of a part stands 22 bytes before its name in the zip's index.
    file.writeUInt32LE(bytes, file.lastIndexOf('xl/sheet0.xml') - 22);
    return file;
  };

  test('if it unzips past the limit', () =>
    expect(read(withClaimedSize(2 ** 31))).rejects.toThrow('unzips to more than 1024 MB'));
  test('if it unzips to more than it says', () =>
    expect(read(withClaimedSize(20))).rejects.toThrow('cannot be read as an XLSX'));
  test('if it is cut short', () =>
    expect(read(workbook({ List: HEADER }).subarray(0, 300))).rejects.toThrow('cannot be read as an XLSX'));
  test('if its sheet is broken', () =>
    expect(read(workbook({ List: `${HEADER}<row>` }))).rejects.toThrow('cannot be read as an XLSX'));
});
