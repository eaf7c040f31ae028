import { strToU8, zipSync } from 'fflate';
import { read } from './read';

const JO = '+12025550143';
const DATE = 1;
const CLOCK = 2;
const MONEY = 3;
const LONG_DATE = 4;

const text = (at, value) => `<c r="${at}" t="inlineStr"><is><t>${value}</t></is></c>`;
const number = (at, value, style = 0) => `<c r="${at}" s="${style}"><v>${value}</v></c>`;
const row = (line, ...cells) => `<row r="${line}">${cells.join('')}</row>`;
const HEADER = row(1, text('A1', 'phone'), text('B1', 'value'));

function workbook(sheets, { texts = '', properties = '' } = {}) {
  const named = Object.entries(sheets);
  const link = (id, type, target) =>
    `<Relationship Id="${id}" Type="http://example.com/${type}" Target="${target}"/>`;
  const parts = {
    'xl/workbook.xml': `<workbook xmlns:r="r"><workbookPr ${properties}/><sheets>${named
      .map(([name], n) => `<sheet name="${name}" r:id="s${n}" ${name === 'Hidden' ? 'state="hidden"' : ''}/>`)
      .join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${named.map((_sheet, n) => link(`s${n}`, 'worksheet', `sheet${n}.xml`)).join('')}
      ${link('t', 'sharedStrings', '/xl/texts.xml')}${link('f', 'styles', 'styles.xml')}</Relationships>`,
    'xl/texts.xml': `<sst>${texts}</sst>`,
    'xl/styles.xml': `<styleSheet>
      <numFmts><numFmt numFmtId="164" formatCode="&quot;$&quot;#,##0.00"/><numFmt numFmtId="165" formatCode="dddd, mmmm d"/></numFmts>
      <cellStyleXfs><xf numFmtId="9"/></cellStyleXfs>
      <cellXfs>${[0, 14, 18, 164, 165].map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></styleSheet>`,
    ...Object.fromEntries(
      named.map(([, rows], n) => [
        `xl/sheet${n}.xml`,
        `<worksheet><sheetData>${rows}</sheetData></worksheet>`,
      ]),
    ),
  };
  return Buffer.from(
    zipSync(
      Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, Uint8Array.from(strToU8(xml))])),
    ),
  );
}

const shown = async (cell, options = {}, parts = {}) =>
  (await read(workbook({ List: HEADER + row(2, text('A2', JO), cell) }, parts), options)).rows[0].cells[1];

test.each([
  ['a date', number('B2', 46447, DATE), '3/1/2027'],
  ['a date in words', number('B2', 46447, LONG_DATE), 'Monday, March 1'],
  ['a time', number('B2', 0.604166666666667, CLOCK), '2:30 PM'],
  ['money', number('B2', 1234.5, MONEY), '$1,234.50'],
  ['a sum of floats', '<c r="B2"><f>0.1+0.2</f><v>0.30000000000000004</v></c>', '0.3'],
  ['a date written as text', `<c r="B2" t="d" s="${DATE}"><v>2027-03-01T00:00:00</v></c>`, '3/1/2027'],
  ['an error', '<c r="B2" t="e"><v>#N/A</v></c>', undefined],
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

describe('a workbook is refused', () => {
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
