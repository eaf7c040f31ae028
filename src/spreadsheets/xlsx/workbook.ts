import { posix } from 'node:path';
import { MB } from '../limits';
import { type Archive, damaged } from './archive';
import { readTexts, type SharedTexts } from './texts';

export interface SheetEntry {
  name: string;
  visible: boolean;
  path: string;
}

/** What is needed to read the cells of its sheets. */
export interface Workbook {
  sheets: SheetEntry[];
  textAt: SharedTexts;
  /** By a cell's style: a number format, or the id of a built-in one. */
  formats: (string | number)[];
  datesFrom1904: boolean;
}

type Attributes = Record<string, string>;
type Link = { id: string | undefined; type: string | undefined; path: string };

const MAX_INDEX_BYTES = 16 * MB;
const MAX_SHEETS = 1000;
const MAX_LINKS = 10_000;
// Excel's own limits.
const MAX_STYLES = 65_536;
const MAX_FORMAT_CHARS = 255;

export const isTrue = (attribute: string | undefined): boolean => attribute === '1' || attribute === 'true';

export async function readWorkbook(archive: Archive): Promise<Workbook> {
  const pathIn = (links: Link[], type: string): string | undefined =>
    links.find((link) => link.type === type && archive.has(link.path))?.path;
  const path = pathIn(await linksOf(archive, ''), 'officeDocument') ?? 'xl/workbook.xml';
  const [properties] = await elementsOf(archive, path, 'workbookPr', MAX_SHEETS);
  const links = await linksOf(archive, path);
  const paths = new Map(links.map(({ id, path }) => [id, path]));
  const sheets = (await elementsOf(archive, path, 'sheet', MAX_SHEETS)).map((sheet) => ({
    name: (sheet.name ?? '').slice(0, 100),
    visible: (sheet.state ?? 'visible') === 'visible',
    path: paths.get(Object.entries(sheet).find(([name]) => name.endsWith(':id'))?.[1]) ?? 'sheet',
  }));
  const [textsPath, stylesPath] = [pathIn(links, 'sharedStrings'), pathIn(links, 'styles')];
  return {
    sheets,
    textAt: textsPath ? await readTexts(archive, textsPath) : missingTexts,
    formats: stylesPath ? await readFormats(archive, stylesPath) : [],
    datesFrom1904: isTrue(properties?.date1904),
  };
}

function missingTexts(): never {
  throw damaged('its texts are missing');
}

/** The parts that a part refers to, or with an empty path those that the file begins at. */
async function linksOf(archive: Archive, path: string): Promise<Link[]> {
  const { dir, base } = posix.parse(path);
  const index = posix.join(dir, '_rels', `${base}.rels`);
  if (!archive.has(index)) return [];
  return (await elementsOf(archive, index, 'Relationship', MAX_LINKS)).map(({ Id, Type, Target = '' }) => ({
    id: Id,
    type: Type?.slice(Type.lastIndexOf('/') + 1),
    path: posix.resolve('/', dir, Target.slice(0, 300).replaceAll('\\', '/')).slice(1),
  }));
}

async function elementsOf(
  archive: Archive,
  path: string,
  wanted: string,
  most: number,
): Promise<Attributes[]> {
  const elements: Attributes[] = [];
  await archive.read(path, MAX_INDEX_BYTES, {
    open(name, attributes) {
      if (name === wanted && elements.push(attributes) > most)
        throw damaged(`it has more than ${most} of <${wanted}>`);
    },
  });
  return elements;
}

async function readFormats(archive: Archive, path: string): Promise<(string | number)[]> {
  const custom = new Map<number, string>();
  const ids: number[] = [];
  let section = '';
  await archive.read(path, MAX_INDEX_BYTES, {
    open(name, { numFmtId = '0', formatCode = '' }) {
      if (['numFmts', 'cellStyleXfs', 'cellXfs', 'dxfs'].includes(name)) section = name;
      if (section === 'numFmts' && name === 'numFmt' && formatCode.length <= MAX_FORMAT_CHARS)
        custom.set(Number(numFmtId), formatCode);
      if (section === 'cellXfs' && name === 'xf') ids.push(Number(numFmtId));
      if (Math.max(ids.length, custom.size) > MAX_STYLES)
        throw damaged('it has more styles than Excel allows');
    },
  });
  return ids.map((id) => custom.get(id) ?? id);
}
