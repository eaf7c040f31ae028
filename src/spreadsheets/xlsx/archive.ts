import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { SaxesParser } from 'saxes';
import { type Entry, openPromise, type ZipFile } from 'yauzl';
import { errorMessage, Refusal } from '../../platform/errors';
import { MB, tooLarge } from '../limits';

/** Element names come without their namespace prefix. */
export interface XmlReader {
  open(name: string, attributes: Record<string, string>): void;
  text?(text: string): void;
  close?(name: string): void;
}

const MAX_PARTS = 10_000;
const MAX_NODE_CHARS = MB;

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
      return new Archive(zip, await partsOf(zip).catch(asDamaged));
    } catch (error) {
      zip?.close();
      throw error;
    } finally {
      // The open descriptor keeps the bytes, and nothing is left behind if the process dies.
      await rm(folder, { recursive: true, force: true });
    }
  }

  /** Feeds a part to `reader`, and yields after each piece of it. */
  async *scan(path: string, maxBytes: number, reader: XmlReader): AsyncGenerator<void> {
    const part = this.parts.get(path.toLowerCase());
    if (!part) throw damaged(`it has no ${path}`);
    // The unzipper fails a part that turns out larger than it says.
    if (part.uncompressedSize > maxBytes)
      throw tooLarge(`The workbook's ${path} unzips to more than ${maxBytes / MB} MB`, 'Save it as CSV.');

    const parser = new SaxesParser({ position: false, xmlns: false });
    const local = (name: string): string => name.slice(name.indexOf(':') + 1);
    let charsInNode = 0;
    parser.on('opentag', ({ name, attributes }) => {
      charsInNode = 0;
      reader.open(local(name), attributes);
    });
    parser.on('text', (text) => reader.text?.(text));
    parser.on('cdata', (text) => reader.text?.(text));
    parser.on('closetag', ({ name }) => reader.close?.(local(name)));
    try {
      for await (const text of (await this.zip.openReadStreamPromise(part)).setEncoding('utf8')) {
        parser.write(text as string);
        charsInNode += (text as string).length;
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
    while (!(await pieces.next()).done) await yieldTurn();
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
  throw error instanceof Refusal ? error : damaged(errorMessage(error));
}
