import { MAX_ROW_CHARS, MAX_SHARED_TEXT_BYTES } from '../limits';
import { type Archive, damaged } from './archive';

/** Gives a workbook's shared text by its number. */
export type SharedTexts = (index: number) => string;

/** `<si/>` */
const LEAST_BYTES_OF_A_TEXT = 5;

/** They are kept as bytes: millions of strings would take more memory, and long pauses to collect. */
export async function readTexts(archive: Archive, path: string): Promise<SharedTexts> {
  const size = Math.min(archive.sizeOf(path), MAX_SHARED_TEXT_BYTES);
  const bytes = Buffer.alloc(size);
  const starts = new Uint32Array(Math.ceil(size / LEAST_BYTES_OF_A_TEXT) + 1);
  let [count, end] = [0, 0];
  const value = new CellText();
  await archive.read(path, MAX_SHARED_TEXT_BYTES, {
    open: (name) => value.open(name),
    text: (text) => value.add(text),
    close(name) {
      value.close(name);
      if (name === 'si') starts[++count] = end += bytes.write(value.take().trim(), end);
    },
  });
  return (index) =>
    index >= 0 && index < count ? bytes.toString('utf8', starts[index], starts[index + 1]) : '';
}

/** Gathers the value of a cell from its runs of text, without formulas and pronunciation hints. */
export class CellText {
  private runs = '';
  private value = '';
  private within: string | undefined;
  private inHint = false;

  open(name: string): void {
    if (name === 'rPh') this.inHint = true;
    this.within = this.inHint ? undefined : name;
  }

  add(text: string): void {
    if (this.within === 't') this.runs += text;
    else if (this.within === 'v') this.value += text;
    if (this.runs.length + this.value.length > MAX_ROW_CHARS)
      throw damaged('a cell is longer than Excel allows');
  }

  close(name: string): void {
    if (name === 'rPh') this.inHint = false;
    this.within = undefined;
  }

  /** Some programs write a cell both as a value and as text. Its type then says which counts. */
  take(type = 'inlineStr'): string {
    const text = type === 'inlineStr' ? this.runs || this.value : this.value || this.runs;
    this.runs = this.value = '';
    if (!text.includes('_x')) return text;
    return text.replace(/_x([0-9A-F]{4})_/g, (_match, code: string) =>
      String.fromCharCode(parseInt(code, 16)),
    );
  }
}
