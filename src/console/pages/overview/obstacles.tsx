import type { Overview, Status } from '../../../api/routes/overview';
import { useGet } from '../../data/hooks';
import { counted } from '../../ui/format';
import { Notice } from '../../ui/states';

const WORKER_TROUBLES = ['no_worker', 'temporal'];

/** What holds up every campaign. Only the status asks Temporal, so it is read apart and less often. */
export function Obstacles({ overview: { gate } }: { overview: Overview }) {
  const { obstacles = [], stuck_calls: stuck = 0 } = useGet<Status>('/status').data ?? {};
  const trouble = obstacles.find(({ cause }) => WORKER_TROUBLES.includes(cause));
  return (
    <>
      {trouble && (
        <Notice tone="bad" title="Nothing can dial.">
          {trouble.message}
        </Notice>
      )}
      {gate && (
        <Notice tone="warn" title="Dialing is held back.">
          {gate.why} A trial call is made now and then, and the first that works lifts the hold.
        </Notice>
      )}
      {stuck > 0 && (
        <Notice
          tone="bad"
          title={`${counted(stuck, 'call is', 'calls are')} stuck.`}
          action={<a href="/calls?status=stuck">Show stuck calls</a>}
        >
          A stuck call keeps its channel.
        </Notice>
      )}
    </>
  );
}
