/** In order of preference: a cell is likelier to hold a comma than any of the others. */
const SEPARATORS = ['\t', ';', '|', ','];
const SAMPLE_LINES = 200;
const NUMBER = /^[\s'=+(]*\d[\d\s().+-]*$/;

/** The separator that splits the most lines, and best of all sets a number apart in them. */
export function separatorOf(sample: string): string {
  const lines = sample
    .replace(/"([^"]*)"/g, (_match, quoted: string) => (NUMBER.test(quoted) ? '0' : 'text'))
    .split(/[\r\n]+/, SAMPLE_LINES);
  const scores = SEPARATORS.map((separator) =>
    lines
      .map((line) => line.split(separator))
      .filter((cells) => cells.length > 1)
      .reduce((score, cells) => score + (cells.some((cell) => NUMBER.test(cell)) ? 3 : 1), 0),
  );
  const best = Math.max(...scores);
  return (best > 0 && SEPARATORS[scores.indexOf(best)]) || ',';
}
