import { count } from './format';

export interface Bar {
  /** Its place on the axis, in words. */
  label: string;
  parts: { name: string; colour: string; value: number }[];
}

const GRID_LINES = 4;

/** The least of 1, 2, 5, 10, 20 and so on that is at least this. */
function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, least)));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** Stacked bars. They are boxes rather than a drawing, so that the labels keep their size at any width. */
export function BarChart({ bars, summary }: { bars: Bar[]; summary: string }) {
  const totals = bars.map(({ parts }) => parts.reduce((sum, { value }) => sum + value, 0));
  const step = roundStep(Math.max(...totals) / GRID_LINES);
  const top = step * GRID_LINES;
  const labelled = new Set([0, Math.floor(bars.length / 2), bars.length - 1]);
  return (
    <div class="chart" role="img" aria-label={summary}>
      <div class="scale">
        {Array.from({ length: GRID_LINES + 1 }, (_none, line) => (
          <span>{count(top - line * step)}</span>
        ))}
      </div>
      <div class="bars">
        {bars.map(({ label, parts }) => (
          <div title={[label, ...parts.map(({ name, value }) => `${name}: ${count(value)}`)].join('\n')}>
            {parts.map(({ colour, value }) => (
              <i style={{ background: colour, height: `${(100 * value) / top}%` }} />
            ))}
          </div>
        ))}
      </div>
      <div class="times">
        {[...labelled].map((index) => (
          <span>{bars[index]?.label}</span>
        ))}
      </div>
    </div>
  );
}
