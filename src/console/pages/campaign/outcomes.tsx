import type { UseQueryResult } from '@tanstack/preact-query';
import { ChartColumn } from 'lucide-preact';
import type { CampaignProgress, CampaignReport } from '../../../api/routes/campaigns';
import type { Outcome } from '../../../calls/outcomes';
import { type Bar, BarChart } from '../../ui/bar-chart';
import { count, dayAndTime, percent, span, words } from '../../ui/format';
import { colourOf, OutcomeLabel, OUTCOMES } from '../../ui/outcomes';
import { Card } from '../../ui/page';
import { Empty, Loaded } from '../../ui/states';

/** A young campaign's chart fills from the left, rather than with a few wide bars. */
const FEWEST_BARS = 20;

const inOrder = (counts: Partial<Record<Outcome, number>>) =>
  OUTCOMES.flatMap((outcome) => {
    const value = counts[outcome];
    return value ? { outcome, name: words(outcome), colour: colourOf(outcome), value } : [];
  });

function barsOf({ buckets, bucket_secs }: CampaignProgress): Bar[] {
  const from = Date.parse(buckets[0]?.at ?? '');
  return Array.from({ length: Math.max(FEWEST_BARS, buckets.length) }, (_none, index) => {
    const at = from + index * bucket_secs * 1000;
    const label = bucket_secs < 60 ? new Date(at).toLocaleTimeString() : dayAndTime(at);
    return { label, parts: inOrder(buckets[index]?.outcomes ?? {}) };
  });
}

export function OutcomesOverTime({ result }: { result: UseQueryResult<CampaignProgress> }) {
  const about = result.data?.buckets.length && `Calls begun in each ${span(result.data.bucket_secs)}`;
  return (
    <Card title="Outcomes over time" about={about || undefined}>
      <Loaded result={result}>
        {(progress) =>
          progress.buckets.length > 0 ? (
            <div class="body fill">
              <BarChart bars={barsOf(progress)} summary={`${about}, by outcome`} />
            </div>
          ) : (
            <Empty icon={ChartColumn} title="No call has ended yet">
              The chart begins with the first one.
            </Empty>
          )
        }
      </Loaded>
    </Card>
  );
}

export function Outcomes({ totals: { outcomes, contacts, remaining } }: Pick<CampaignReport, 'totals'>) {
  const parts = inOrder(outcomes);
  const amounts = (value: number) => (
    <>
      {count(value)}
      <small>{percent(value, contacts)}</small>
    </>
  );
  return (
    <Card title="Outcomes" about="One for each row of the file">
      <div class="body stack">
        <div
          class="progress"
          role="progressbar"
          aria-label="Rows done"
          aria-valuenow={contacts - remaining}
          aria-valuemax={contacts}
        >
          {parts.map(({ name, colour, value }) => (
            <i key={name} style={{ background: colour, width: `${(100 * value) / contacts}%` }} />
          ))}
        </div>
        <ul class="legend">
          {parts.map(({ outcome, value }) => (
            <li key={outcome}>
              <OutcomeLabel outcome={outcome} /> {amounts(value)}
            </li>
          ))}
          {remaining > 0 && (
            <li class="muted">
              <span class="outcome">
                <i /> Not done yet
              </span>
              {amounts(remaining)}
            </li>
          )}
        </ul>
      </div>
    </Card>
  );
}
