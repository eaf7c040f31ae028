import { posix } from 'node:path';
import { Refusal } from '../../platform/errors';
import { MAX_SHARED_TEXT_BYTES, MB } from '../limits';
import { type Archive, damaged } from './archive';

/** What is needed to read the cells of one sheet. */
export interface Workbook {
  sheetPath: string;
  texts: string[];
  /** By a cell's style: a number format, or the id of a built-in one. */
  formats: (string | number)[];
  datesFrom1904: boolean;
}

type Attributes = Record<string, string>;

const MAX_INDEX_BYTES = 16 * MB;

export async function readWorkbook(archive: Archive, sheetName: string | undefined): Promise<Workbook> {
  const book = await elementsOf(archive, 'xl/workbook.xml');
  const links = (await elementsOf(archive, 'xl/_rels/workbook.xml.rels')).get('Relationship') ?? [];
  const pathOf = (wanted: (link: Attributes) => unknown): string | undefined => {
    const target = links.find(wanted)?.Target;
    return target && posix.resolve('/xl', target).slice(1);
  };

  const sheets = book.get('sheet') ?? [];
  const sheet = sheets.find(({ name, state = 'visible' }) =>
    sheetName ? name?.toLowerCase() === sheetName.toLowerCase() : state === 'visible',
  );
  if (!sheet && sheetName) {
    const names = sheets.map(({ name }) => name).join(', ');
    throw new Refusal(`The workbook has no sheet "${sheetName}". Its sheets are: ${names}.`);
  }
  const linkId = Object.entries(sheet ?? {}).find(([name]) => name.endsWith(':id'))?.[1];
  const sheetPath = pathOf(({ Id }) => Id === linkId);
  if (!sheetPath) throw damaged('it has no visible sheet');

  const textsPath = pathOf(({ Type }) => Type?.endsWith('/sharedStrings'));
  const stylesPath = pathOf(({ Type }) => Type?.endsWith('/styles'));
  return {
    sheetPath,
    texts: textsPath ? await readTexts(archive, textsPath) : [],
    formats: stylesPath ? await readFormats(archive, stylesPath) : [],
    datesFrom1904: ['1', 'true'].includes(book.get('workbookPr')?.[0]?.date1904 ?? ''),
  };
}

async function elementsOf(archive: Archive, path: string): Promise<Map<string, Attributes[]>> {
  const elements = new Map<string, Attributes[]>();
  await archive.read(path, MAX_INDEX_BYTES, {
    open(name, attributes) {
      if (!elements.get(name)?.push(attributes)) elements.set(name, [attributes]);
    },
  });
  return elements;
}

async function readTexts(archive: Archive, path: string): Promise<string[]> {
  const texts: string[] = [];
  const value = new CellText();
  await archive.read(path, MAX_SHARED_TEXT_BYTES, {
    open: (name) => value.open(name),
    text: (text) => value.add(text),
    close(name) {
      value.close(name);
      // Copied, or each text would keep alive the whole piece of XML that it was cut from.
      if (name === 'si') texts.push(Buffer.from(value.take()).toString());
    },
  });
  return texts;
}

async function readFormats(archive: Archive, path: string): Promise<(string | number)[]> {
  const custom = new Map<number, string | undefined>();
  const ids: number[] = [];
  let section = '';
  await archive.read(path, MAX_INDEX_BYTES, {
    open(name, { numFmtId = '0', formatCode }) {
      if (['numFmts', 'cellStyleXfs', 'cellXfs', 'dxfs'].includes(name)) section = name;
      if (section === 'numFmts' && name === 'numFmt') custom.set(Number(numFmtId), formatCode);
      if (section === 'cellXfs' && name === 'xf') ids.push(Number(numFmtId));
    },
  });
  return ids.map((id) => custom.get(id) ?? id);
}

/** Gathers the value of a cell from its runs of text, without formulas and pronunciation hints. */
export class CellText {
  private text = '';
  private inValue = false;
  private inHint = false;

  get length(): number {
    return this.text.length;
  }

  open(name: string): void {
    if (name === 'rPh') this.inHint = true;
    this.inValue = (name === 't' || name === 'v') && !this.inHint;
  }

  add(text: string): void {
    if (this.inValue) this.text += text;
  }

  close(name: string): void {
    if (name === 'rPh') this.inHint = false;
    this.inValue = false;
  }

  take(): string {
    const { text } = this;
    this.text = '';
    return text.replace(/_x([0-9A-F]{4})_/g, (_match, code: string) =>
      String.fromCharCode(parseInt(code, 16)),
    );
  }
}
