import { Graph, layout, type Point } from '@dagrejs/dagre';
import { Maximize2 } from 'lucide-preact';
import { useId, useMemo } from 'preact/hooks';
import { type Arrow, type Box, boxesOf } from './flow-boxes';
import type { Scripted } from './script-words';

const LINE = 16;
const CHAR = 6.4;
const MOST_LABEL_CHARS = 16;

type Placed = Point & { width: number; height: number };

const short = (label: string): string =>
  label.length > MOST_LABEL_CHARS ? `${label.slice(0, MOST_LABEL_CHARS - 1)}…` : label;

const sizeOf = ({ kind, title, lines }: Box) =>
  kind === 'terminal'
    ? { width: 24 + 7 * title.length, height: 28 }
    : { width: 148, height: 34 + LINE * lines.length };

function laidOut({ boxes, arrows }: ReturnType<typeof boxesOf>) {
  const graph = new Graph().setGraph({ nodesep: 20, edgesep: 12, ranksep: 36, marginx: 8, marginy: 4 });
  for (const box of boxes) graph.setNode(box.id, sizeOf(box));
  for (const { from, to, labels } of arrows) {
    const width = CHAR * Math.max(0, ...labels.map((label) => short(label).length));
    graph.setEdge(from, to, { width, height: LINE * labels.length, labelpos: 'c' });
  }
  layout(graph);
  return {
    ...(graph.graph() as Placed),
    boxes: boxes.map((box) => ({ ...box, ...(graph.node(box.id) as Placed) })),
    arrows: arrows.map((arrow) => ({
      ...arrow,
      ...(graph.edge(arrow.from, arrow.to) as Placed & { points: Point[] }),
    })),
  };
}

/** Through the points, with the corners rounded. */
function curve(points: Point[]): string {
  const parts = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0 || !next) return `${index === 0 ? 'M' : 'L'}${x},${y}`;
    return `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  return parts.join(' ');
}

type Layout = ReturnType<typeof laidOut>;

/** The ways through a campaign's call. It shrinks to fit, and can be opened at its full size. */
export function FlowPicture({ script }: { script: Scripted }) {
  const id = useId();
  const picture = useMemo(() => laidOut(boxesOf(script)), [script]);
  if (picture.boxes.length === 0) return null;
  return (
    <div class="flow">
      <Drawing {...picture} />
      {script.flow && (
        <>
          <button type="button" class="small quiet" popovertarget={id}>
            <Maximize2 /> Full size
          </button>
          <div id={id} popover="auto" tabIndex={0} role="group" aria-label="The picture at full size">
            <Drawing {...picture} />
          </div>
        </>
      )}
    </div>
  );
}

function Drawing({ width, height, boxes, arrows }: Layout) {
  const id = useId();
  const titleOf = (name: string) => boxes.find((box) => box.id === name)?.title;
  const inWords = ({ from, to, labels }: Arrow): string =>
    `${[titleOf(from), ...labels].join(', ')}: ${titleOf(to)}.`;
  return (
    <svg
      role="img"
      aria-label={`The ways through the call. ${arrows.map(inWords).join(' ')}`}
      viewBox={`0 0 ${width} ${height}`}
      width={width}
    >
      <marker id={id} viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" markerHeight="6" orient="auto">
        <polygon points="0,0 8,4 0,8" />
      </marker>
      {arrows.map(({ points }) => (
        <path d={curve(points)} marker-end={`url(#${id})`} />
      ))}
      {arrows.flatMap(({ labels, x, y }) =>
        labels.map((label, index) => (
          <text x={x} y={y + LINE * (index - (labels.length - 1) / 2)}>
            {short(label)}
          </text>
        )),
      )}
      {boxes.map((box) => (
        <foreignObject
          x={box.x - box.width / 2}
          y={box.y - box.height / 2}
          width={box.width}
          height={box.height}
        >
          <div class={box.kind} title={box.lines.join('\n')}>
            <strong>{box.title}</strong>
            {box.lines.map((line) => (
              <small>{line}</small>
            ))}
          </div>
        </foreignObject>
      ))}
    </svg>
  );
}
