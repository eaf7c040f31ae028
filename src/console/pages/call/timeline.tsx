import { ArrowDownLeft, ArrowUpRight, Coins, Eye, Flag, type LucideIcon, Timer, Wrench } from 'lucide-preact';
import type { TimelineEntry } from '../../../api/routes/calls';
import { Badge, type Tone } from '../../ui/badge';
import { counted, exactTime, preciseSpan, secsBetween, usd, words } from '../../ui/format';

const SOURCES: Record<TimelineEntry['source'], { name: string; Icon: LucideIcon; tone: Tone }> = {
  call: { name: 'Call', Icon: Flag, tone: 'plain' },
  command: { name: 'Our command', Icon: ArrowUpRight, tone: 'good' },
  event: { name: "Carrier's event", Icon: ArrowDownLeft, tone: 'info' },
  finding: { name: 'Finding', Icon: Eye, tone: 'plain' },
  repair: { name: 'Repair', Icon: Wrench, tone: 'warn' },
  ledger: { name: 'Ledger', Icon: Coins, tone: 'plain' },
  deadline: { name: 'Deadline', Icon: Timer, tone: 'warn' },
};

export function Timeline({ entries, startedAt }: { entries: TimelineEntry[]; startedAt: string }) {
  return (
    <ol class="timeline body">
      {entries.map((entry) => (
        <Entry entry={entry} startedAt={startedAt} />
      ))}
    </ol>
  );
}

function Entry({ entry, startedAt }: { entry: TimelineEntry; startedAt: string }) {
  const { at, source, name, detail, leg, delivery, amount } = entry;
  const { Icon, tone, name: kind } = SOURCES[source];
  const arrival =
    delivery &&
    `arrived at ${exactTime(delivery.arrived_at)}, ${preciseSpan(secsBetween(at, delivery.arrived_at))} later`;
  return (
    <li class={tone}>
      <time dateTime={at}>
        {exactTime(at)}
        <small>+{preciseSpan(secsBetween(startedAt, at))}</small>
      </time>
      <Icon />
      <div>
        <div class="row">
          <strong>{source === 'event' ? name : words(name)}</strong>
          {amount && usd(amount)}
          {detail && <span>{detail}</span>}
          {leg === 'transfer' && <Badge tone="plain">Transfer leg</Badge>}
          {delivery?.recovered && <Badge tone="warn">Recovered</Badge>}
          {delivery?.late && <Badge tone="warn">Late</Badge>}
          {!!delivery?.repeats && <Badge tone="info">{counted(delivery.repeats, 'repeat')} dropped</Badge>}
        </div>
        <small>{[kind, arrival].filter(Boolean).join(' · ')}</small>
      </div>
    </li>
  );
}
