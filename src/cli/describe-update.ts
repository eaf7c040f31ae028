import type { CampaignPlan } from '../api/routes/campaigns';

export const describeUpdate = (counts: NonNullable<CampaignPlan['update']>): string =>
  Object.entries(counts)
    .map(([name, rows]) => `${rows.toLocaleString('en')} ${name.replace('_', ' ')}`)
    .join(', ');
