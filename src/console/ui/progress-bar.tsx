import type { CampaignReport } from '../../api/routes/campaigns';
import { CALM_MS, SELDOM_MS, useGet } from '../data/hooks';
import { count } from './format';
import { inOrder } from './outcomes';

/** The rows that are done, coloured by outcome. */
export function ProgressBar({ totals: { outcomes, contacts, remaining } }: Pick<CampaignReport, 'totals'>) {
  return (
    <div
      class="progress"
      role="progressbar"
      aria-label="Rows done"
      aria-valuenow={contacts - remaining}
      aria-valuemax={contacts}
    >
      {inOrder(outcomes).map(({ name, colour, value }) => (
        <i
          key={name}
          title={`${name}: ${count(value)}`}
          style={{ background: colour, width: `${(100 * value) / contacts}%` }}
        />
      ))}
    </div>
  );
}

/** For a list, whose rows carry no totals. */
export function ProgressOf({ id }: { id: string }) {
  const totals = useGet<CampaignReport>(`/campaigns/${id}`, ({ finished_at }) =>
    finished_at ? SELDOM_MS : CALM_MS,
  ).data?.totals;
  return (
    <div class="progress-of">
      {totals && <ProgressBar totals={totals} />}
      {totals && (
        <small>
          {count(totals.contacts - totals.remaining)} of {count(totals.contacts)}
        </small>
      )}
    </div>
  );
}
