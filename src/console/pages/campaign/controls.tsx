import { Pause, Play, RotateCw, SlidersHorizontal } from 'lucide-preact';
import { useLocation } from 'preact-iso/router';
import type { CampaignReport } from '../../../api/routes/campaigns';
import type { Outcome } from '../../../conversation/outcomes';
import { send } from '../../data/client';
import { useAction } from '../../data/hooks';
import { ActionButton, DownloadButton } from '../../ui/buttons';
import { DialogButton } from '../../ui/dialog';
import { Field, type Fields } from '../../ui/form';
import { count, counted } from '../../ui/format';
import { inOrder } from '../../ui/outcomes';

const WORTH_REDIALING: Outcome[] = [
  'partial',
  'machine',
  'no_answer',
  'busy',
  'failed',
  'unknown',
  'expired',
  'cancelled',
];

export function Controls({ campaign }: { campaign: CampaignReport }) {
  const { id, name, state, totals } = campaign;
  const paused = state === 'paused';
  const toggle = useAction(() => send('POST', `/campaigns/${id}/${paused ? 'resume' : 'pause'}`));
  return (
    <>
      <DownloadButton from={`/campaigns/${id}/export`} fileName={`${name}.csv`} />
      {campaign.finished_at && <Redial campaign={campaign} />}
      {state !== 'finished' && state !== 'cancelled' && (
        <>
          <Pace campaign={campaign} />
          <DialogButton
            label="Cancel"
            title="Cancel this campaign?"
            confirm="Cancel the campaign"
            danger
            act={() => send('POST', `/campaigns/${id}/cancel`)}
          >
            <p>
              It has {counted(totals.remaining, 'row')} left, and cannot be resumed. Calls that are up go on
              to their end.
            </p>
          </DialogButton>
          <ActionButton class="primary" action={toggle}>
            {paused ? <Play /> : <Pause />} {paused ? 'Resume' : 'Pause'}
          </ActionButton>
        </>
      )}
    </>
  );
}

function Pace({ campaign: { id, max_channels, dials_per_second } }: { campaign: CampaignReport }) {
  const change = (fields: Fields) =>
    send('PATCH', `/campaigns/${id}`, {
      max_channels: fields('channels') ? Number(fields('channels')) : null,
      dials_per_second: fields('pace') ? Number(fields('pace')) : null,
    });
  return (
    <DialogButton label="Pace" icon={SlidersHorizontal} title="Change the pace" confirm="Save" act={change}>
      <div class="fields">
        <Field label="Channels">
          <input type="number" name="channels" min={1} defaultValue={String(max_channels ?? '')} />
        </Field>
        <Field label="Dials per second">
          <input type="number" name="pace" step="any" defaultValue={String(dials_per_second ?? '')} />
        </Field>
      </div>
      <small>Leave one empty for no limit but the installation's and the tenant's.</small>
    </DialogButton>
  );
}

function Redial({ campaign: { id, totals } }: { campaign: CampaignReport }) {
  const { route } = useLocation();
  const choices = inOrder(totals.outcomes).filter(({ outcome }) => WORTH_REDIALING.includes(outcome));
  const redial = async (fields: Fields): Promise<void> => {
    const outcomes = WORTH_REDIALING.filter((outcome) => fields(outcome));
    route(`/campaigns/${(await send<CampaignReport>('POST', `/campaigns/${id}/redial`, { outcomes })).id}`);
  };
  if (choices.length === 0) return null;
  return (
    <DialogButton
      label="Call again"
      icon={RotateCw}
      title="Whom to call again?"
      confirm="Review"
      act={redial}
    >
      {choices.map(({ outcome, name, value }) => (
        <label key={outcome} class="check">
          <input type="checkbox" name={outcome} defaultChecked /> {name} ({count(value)})
        </label>
      ))}
      <small>This makes a draft with the same message. Nobody is rung until you launch it.</small>
    </DialogButton>
  );
}

export function Discard({ id }: { id: string }) {
  const { route } = useLocation();
  const discard = () => send('DELETE', `/campaigns/${id}`).then(() => route('/campaigns', true));
  return (
    <DialogButton label="Discard" title="Discard this draft?" confirm="Discard" danger act={discard}>
      <p>Its message and its contacts are deleted. Nobody has been rung.</p>
    </DialogButton>
  );
}
