import type { RepairReport } from '../../../api/routes/records';
import type { RepairKind } from '../../../reconcile/repairs';
import { pairs, words } from '../../ui/format';
import type { Column } from '../../ui/table';
import { Time } from '../../ui/time';

const SENTENCES: Record<string, string> = {
  orphan: 'A call had ended without our being told, and was settled.',
  ghost: 'A call was still up that we no longer tracked, and was hung up.',
  foreign_call: 'A call on our connection was made by someone else, and was left alone.',
  lost_event: "A webhook never came, and was read from the carrier's log.",
  unforwarded_events: 'Stored events had not taken effect, and were passed on.',
  redis_stale: 'Redis listed a call that had ended, and was corrected.',
  redis_missing: 'Redis did not list a live call, and was corrected.',
  stray_hold: 'Funds were held for nothing, and were released.',
  call_restarted: "A call's workflow had stopped, and was started again.",
  call_terminated: "A call's workflow was terminated, so the call was ended.",
  campaign_restarted: "A campaign's workflow had stopped, and was started again.",
  campaign_terminated: "A campaign's workflow was terminated, so the campaign was paused.",
} satisfies Partial<Record<RepairKind, string>>;

export const REPAIR_COLUMNS: Column<RepairReport>[] = [
  { name: 'When', cell: ({ repaired_at }) => <Time at={repaired_at} /> },
  {
    name: 'What',
    kind: 'text',
    cell: ({ kind, subject, evidence }) => (
      <details>
        <summary>{SENTENCES[kind] ?? words(kind)}</summary>
        <small>{pairs({ subject, ...(evidence as object) })}</small>
      </details>
    ),
  },
  {
    name: 'Of',
    cell: ({ kind, call, subject }) =>
      call ? (
        <a href={`/calls/${call}`}>The call</a>
      ) : (
        kind.startsWith('campaign') && <a href={`/campaigns/${subject}`}>The campaign</a>
      ),
  },
];
