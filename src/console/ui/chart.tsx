import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartConfiguration,
  LinearScale,
  Tooltip,
} from 'chart.js';
import { useEffect, useRef } from 'preact/hooks';

Chart.register(BarController, BarElement, CategoryScale, LinearScale, Tooltip);

export interface Series {
  name: string;
  /** A CSS colour, which may name a variable. */
  colour: string;
  values: number[];
}

interface BarChartProps {
  labels: string[];
  /** They are stacked. */
  series: Series[];
  /** What the picture says, for someone who cannot see it. */
  summary: string;
  /** The bars lie, one below the other. */
  lying?: boolean;
}

const LYING_BAR_PX = 34;

function configOf(
  canvas: HTMLCanvasElement,
  { labels, series, lying }: BarChartProps,
): ChartConfiguration<'bar'> {
  // A canvas knows nothing of CSS variables, so the browser works each colour out first.
  const resolved = (colour: string): string => {
    canvas.style.color = colour;
    return getComputedStyle(canvas).color;
  };
  const ticks = { color: resolved('var(--muted)'), font: { family: getComputedStyle(canvas).fontFamily } };
  const names = {
    stacked: true,
    grid: { display: false },
    ticks: { ...ticks, maxRotation: 0, ...(lying ? { autoSkip: false } : { maxTicksLimit: 4 }) },
  };
  const amounts = {
    stacked: true,
    border: { display: false },
    grid: { color: resolved('var(--line)') },
    ticks: { ...ticks, precision: 0, maxTicksLimit: 6 },
  };
  return {
    type: 'bar',
    data: {
      labels,
      datasets: series.map(({ name, colour, values }) => ({
        label: name,
        data: values,
        backgroundColor: resolved(colour),
        borderRadius: 2,
      })),
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      indexAxis: lying ? 'y' : 'x',
      interaction: { mode: 'index', intersect: false, axis: lying ? 'y' : 'x' },
      plugins: { tooltip: { filter: ({ raw }) => raw !== 0 } },
      scales: lying ? { x: amounts, y: names } : { x: names, y: amounts },
    },
  };
}

export function BarChart(props: BarChartProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const chart = useRef<Chart<'bar'>>(null);
  useEffect(() => () => chart.current?.destroy(), []);
  useEffect(() => {
    if (!canvas.current) return;
    const config = configOf(canvas.current, props);
    if (chart.current) Object.assign(chart.current, { data: config.data, options: config.options }).update();
    else chart.current = new Chart(canvas.current, config);
  }, [JSON.stringify(props), matchMedia('(prefers-color-scheme: dark)').matches]);
  return (
    <div
      class="chart"
      style={props.lying ? { minHeight: `${(props.labels.length + 1) * LYING_BAR_PX}px` } : undefined}
    >
      <div>
        <canvas ref={canvas} role="img" aria-label={props.summary} />
      </div>
    </div>
  );
}
