import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { SaxesParser } from 'saxes';
import { type Entry, openPromise, type ZipFile } from 'yauzl';
import { errorMessage, Refusal } from '../../platform/errors';
import { giveWay } from '../../platform/give-way';
import { MAX_FILE_BYTES, MAX_UNZIP_RATIO, MAX_XML_DEPTH, MB, tooLarge } from '../limits';

/** Element names come without their namespace prefix. */
export interface XmlReader {
  open(name: string, attributes: Record<string, string>): void;
  text?(text: string): void;
  close?(name: string): void;
}

const MAX_PARTS = 10_000;
const MAX_NODE_CHARS = MB / 4;
/** So little is quickly read, however well it was packed. */
const SMALL_BYTES = 4 * MB;
const FIRST_LOOK_PIECES = 32;

export const damaged = (cause: string): Refusal =>
  new Refusal(`The file cannot be read as an XLSX workbook (${cause}). Save it again as .xlsx or CSV.`);

/** The XML parts of a workbook. A zip's index is at its end, so the file is put on disk first. */
export class Archive {
  private constructor(
    private readonly zip: ZipFile,
    private readonly parts: Map<string, Entry>,
  ) {}

  static async open(bytes: AsyncIterable<Buffer>): Promise<Archive> {
    const folder = await mkdtemp(join(tmpdir(), 'ringtrue-workbook-'));
    const path = join(folder, 'workbook.xlsx');
    let zip: ZipFile | undefined;
    try {
      await pipeline(bytes, createWriteStream(path));
      zip = await openPromise(path, { autoClose: false }).catch(asDamaged);
      if (zip.entryCount > MAX_PARTS) throw damaged(`it has more than ${MAX_PARTS} parts`);
      const archive = new Archive(zip, await partsOf(zip).catch(asDamaged));
      await archive.checkSize();
      return archive;
    } catch (error) {
      zip?.close();
      throw error;
    } finally {
      // The open descriptor keeps the bytes, and nothing is left behind if the process dies.
      await rm(folder, { recursive: true, force: true });
    }
  }

  /** Refuses at once what would take long to fail. */
  private async checkSize(): Promise<void> {
    const parts = [...this.parts.values()];
    const [largest] = parts.toSorted((a, b) => b.uncompressedSize - a.uncompressedSize);
    if (largest?.fileName.endsWith('.xml') && largest.uncompressedSize > SMALL_BYTES) {
      const pieces = this.scan(largest.fileName, MAX_FILE_BYTES, { open: () => undefined });
      for (let piece = 0; piece < FIRST_LOOK_PIECES; piece++) await pieces.next().then(giveWay);
      await pieces.return(undefined);
    }
    const unzipped = parts.reduce((bytes, part) => bytes + part.uncompressedSize, 0);
    if (unzipped > Math.max(SMALL_BYTES, this.zip.fileSize * MAX_UNZIP_RATIO))
      throw tooLarge(`The workbook unzips to more than ${MAX_UNZIP_RATIO} times its size`, 'Save it as CSV.');
  }

  has(path: string): boolean {
    return this.parts.has(path.toLowerCase());
  }

  /** Unzipped. The unzipper fails a part that turns out larger than it says. */
  sizeOf(path: string): number {
    return this.parts.get(path.toLowerCase())?.uncompressedSize ?? 0;
  }

  /** The text of a part, in pieces. */
  async *textOf(path: string, maxBytes = MAX_FILE_BYTES): AsyncGenerator<string, void> {
    const part = this.parts.get(path.toLowerCase());
    if (!part) throw damaged(`it has no ${path.slice(0, 100)}`);
    if (part.uncompressedSize > maxBytes)
      throw tooLarge(`The workbook's ${path} unzips to more than ${maxBytes / MB} MB`, 'Save it as CSV.');
    try {
      yield* (await this.zip.openReadStreamPromise(part)).setEncoding('utf8');
    } catch (error) {
      asDamaged(error);
    }
  }

  /** Feeds a part to `reader`, and yields after each piece of it. */
  async *scan(path: string, maxBytes: number, reader: XmlReader): AsyncGenerator<void> {
    const parser = new SaxesParser({ position: false, xmlns: false });
    const local = (name: string): string => name.slice(name.indexOf(':') + 1);
    let [depth, charsInNode] = [0, 0];
    parser.on('opentag', ({ name, attributes }) => {
      if (++depth > MAX_XML_DEPTH) throw damaged(`its XML is nested more than ${MAX_XML_DEPTH} levels deep`);
      charsInNode = 0;
      reader.open(local(name), attributes);
    });
    parser.on('text', (text) => reader.text?.(text));
    parser.on('cdata', (text) => reader.text?.(text));
    parser.on('closetag', ({ name }) => {
      depth--;
      reader.close?.(local(name));
    });
    try {
      for await (const text of this.textOf(path, maxBytes)) {
        parser.write(text);
        charsInNode += text.length;
        if (charsInNode > MAX_NODE_CHARS) throw damaged('a cell is longer than Excel allows');
        yield;
      }
      parser.close();
    } catch (error) {
      asDamaged(error);
    }
  }

  async read(path: string, maxBytes: number, reader: XmlReader): Promise<void> {
    const pieces = this.scan(path, maxBytes, reader);
    while (!(await pieces.next()).done) await giveWay();
  }

  close(): void {
    this.zip.close();
  }
}

async function partsOf(zip: ZipFile): Promise<Map<string, Entry>> {
  const parts = new Map<string, Entry>();
  for await (const entry of zip.eachEntry()) parts.set(entry.fileName.toLowerCase(), entry);
  return parts;
}

function asDamaged(error: unknown): never {
  throw error instanceof Refusal ? error : damaged(errorMessage(error).slice(0, 200));
}
