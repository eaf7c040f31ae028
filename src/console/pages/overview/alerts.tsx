import type { AlertReport } from '../../../api/routes/records';
import { send } from '../../data/client';
import { useAction } from '../../data/hooks';
import { words } from '../../ui/format';
import { Card } from '../../ui/page';
import { Failure } from '../../ui/states';
import { Time } from '../../ui/time';

export function Alerts({ alerts }: { alerts: AlertReport[] }) {
  const dismiss = useAction((id: string) => send('POST', `/alerts/${id}/dismiss`));
  return (
    <Card
      title="Alerts"
      about={alerts.length === 0 && 'Nothing needs your attention.'}
      actions={<a href="/activity">Past alerts</a>}
    >
      <Failure error={dismiss.error} />
      <ul class="list">
        {alerts.map(({ id, kind, message, raised_at }) => (
          <li key={id} class="alert">
            <div>
              {message}
              <small>
                {words(kind)} · <Time at={raised_at} />
              </small>
            </div>
            <button class="small" onClick={() => dismiss.mutate(id)}>
              Dismiss
            </button>
          </li>
        ))}
      </ul>
    </Card>
  );
}
