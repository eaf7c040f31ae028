const { zipSync } = require('fflate');

const text = (at, value) => `<c r="${at}" t="inlineStr"><is><t>${value}</t></is></c>`;
const number = (at, value, style = 0) => `<c r="${at}" s="${style}"><v>${value}</v></c>`;
const row = (line, ...cells) => `<row r="${line}">${cells.join('')}</row>`;

/** The rows of a table of texts. Those on the lines in `hidden` are hidden. */
const rowsOf = (table, hidden = []) =>
  table
    .map((cells, n) => {
      const filled = cells.map((cell, at) =>
        cell ? text(`${String.fromCharCode(65 + at)}${n + 1}`, cell) : '',
      );
      return `<row r="${n + 1}" hidden="${Number(hidden.includes(n + 1))}">${filled.join('')}</row>`;
    })
    .join('');

/** `after` follows each sheet's rows, and `format` is that of the last style. */
function partsOf(sheets, { texts = '', properties = '', after = '', format = 'General' } = {}) {
  const named = Object.entries(sheets);
  const link = (id, type, target) =>
    `<Relationship Id="${id}" Type="http://example.com/${type}" Target="${target}"/>`;
  return {
    'xl/workbook.xml': `<workbook xmlns:r="r"><workbookPr ${properties}/><sheets>${named
      .map(([name], n) => `<sheet name="${name}" r:id="s${n}" ${name === 'Hidden' ? 'state="hidden"' : ''}/>`)
      .join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${named.map((_sheet, n) => link(`s${n}`, 'worksheet', `sheet${n}.xml`)).join('')}
      ${link('t', 'sharedStrings', '/xl/texts.xml')}${link('f', 'styles', 'styles.xml')}</Relationships>`,
    'xl/texts.xml': `<sst>${texts}</sst>`,
    'xl/styles.xml': `<styleSheet>
      <numFmts><numFmt numFmtId="164" formatCode="&quot;$&quot;#,##0.00"/><numFmt numFmtId="165" formatCode="dddd, mmmm d"/><numFmt numFmtId="166" formatCode="${format}"/></numFmts>
      <cellStyleXfs><xf numFmtId="9"/></cellStyleXfs>
      <cellXfs>${[0, 14, 18, 164, 165, 46, 166].map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></styleSheet>`,
    ...Object.fromEntries(
      named.map(([, rows], n) => [
        `xl/sheet${n}.xml`,
        `<worksheet><sheetData>${rows}</sheetData>${after}</worksheet>`,
      ]),
    ),
  };
}

const zipped = (parts) =>
  Buffer.from(
    zipSync(
      Object.fromEntries(
        Object.entries(parts).map(([path, xml]) => [path, new Uint8Array(Buffer.from(xml))]),
      ),
    ),
  );
const workbook = (sheets, options) => zipped(partsOf(sheets, options));

module.exports = { number, partsOf, row, rowsOf, text, workbook, zipped };
