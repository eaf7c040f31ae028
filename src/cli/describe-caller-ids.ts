import type { CallerIdReport } from '../api/routes/caller-ids';
import type { Layout } from './listing';

const percent = (share: number): string => `${Math.round(share * 100)}%`;

export const CALLER_IDS: Layout<CallerIdReport> = {
  none: 'No caller id has made a call lately.',
  shows: 'first',
  columns: {
    'caller id': ({ caller_id }) => caller_id,
    tenant: ({ tenant }) => tenant,
    'last calls': ({ calls }) => calls,
    answered: ({ answer_rate }) => percent(answer_rate),
    blocked: ({ blocked_share }) => percent(blocked_share),
    note: ({ warning }) => warning && 'may be labelled as spam',
  },
};
