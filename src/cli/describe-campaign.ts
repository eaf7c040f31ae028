import type { CampaignReport, CampaignSummary } from '../api/routes/campaigns';
import { OUTCOMES } from '../calls/outcomes';
import { type Cell, plain, table } from './output';

export function waitingLine({ why, until }: NonNullable<CampaignSummary['waiting']>): string {
  return until ? `${why} It goes on at ${until}.` : why;
}

export function describeCampaign({ id, name, state, waiting, totals }: CampaignReport): string {
  const counts: Cell[][] = OUTCOMES.filter((outcome) => totals.outcomes[outcome]).map((outcome) => [
    outcome,
    totals.outcomes[outcome],
  ]);
  if (totals.remaining > 0) counts.push(['(not done yet)', totals.remaining]);
  return [
    `${plain(name)} (${id}): ${state}`,
    ...(waiting ? [waitingLine(waiting)] : []),
    `${totals.contacts} rows, ${totals.dials} dials, ${totals.live} live, USD ${totals.cost}`,
    '',
    table(['outcome', 'rows'], counts),
  ].join('\n');
}

export function describeCampaigns(campaigns: CampaignSummary[]): string {
  const rows = campaigns.map(({ id, tenant, name, state, waiting, started_at }) => [
    id,
    tenant,
    name,
    state,
    waiting?.for,
    started_at,
  ]);
  return table(['id', 'tenant', 'name', 'state', 'waiting for', 'started'], rows);
}
