import { Rocket } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import type { CampaignPlan, CampaignStart } from '../../../api/routes/campaigns';
import { send } from '../../data/client';
import { SELDOM_MS, useGet } from '../../data/hooks';
import { DialogButton } from '../../ui/dialog';
import { Checkbox } from '../../ui/forms/fields';
import { FileFacts } from '../../ui/file-facts';
import { count, counted, phoneNumber, sentence, usd, when } from '../../ui/format';
import { Card, Facts, Stat } from '../../ui/page';
import { Loaded, Notice } from '../../ui/states';
import { RefusedRows } from '../../ui/refused-rows';

/** What a draft would do, with the button that launches it. The children are the other ways on. */
export function Review({ id, children }: { id: string; children: ComponentChildren }) {
  const [again, setAgain] = useState(false);
  const result = useGet<CampaignPlan>(`/campaigns/${id}/plan?again=${again}`, SELDOM_MS);
  return (
    <>
      <Loaded result={result}>{(plan) => <Plan plan={plan} />}</Loaded>
      {(again || !!result.data?.already_served) && (
        <label class="check">
          <input type="checkbox" checked={again} onChange={() => setAgain(!again)} /> Also call those who have
          had, or will get, the same words from another campaign.
        </label>
      )}
      <div class="row end launch-bar">
        {children}
        {!!result.data?.to_call && !result.data.conflict && (
          <Launch id={id} plan={result.data} again={again} />
        )}
      </div>
    </>
  );
}

function Plan({ plan }: { plan: CampaignPlan }) {
  const { to_call, not_called, samples, channels, first_dial_at, finish_at, earlier, obstacle } = plan;
  const left = not_called.reduce((sum, { rows }) => sum + rows, 0);
  const listed = [...plan.refused, ...plan.opted_out, ...plan.held].sort((a, b) => a.line - b.line);
  return (
    <>
      {to_call === 0 && (
        <Notice tone="bad" title="There is nobody to call.">
          The reason for each row is below.
        </Notice>
      )}
      {earlier && (
        <Notice tone="warn" action={<a href={`/campaigns/${earlier.id}`}>Open it</a>}>
          The campaign “{earlier.name}” has the same message and contacts, and is {earlier.state}.
          {plan.changes.length > 0 && ` Launching changes its ${plan.changes.join(', ')}.`}
        </Notice>
      )}
      {plan.conflict && <Notice tone="bad">{plan.conflict}</Notice>}
      {plan.held.length > 0 && (
        <Notice tone="warn" action={<a href="/inbox?only=review">Review them</a>}>
          Some of these people sent texts that may be opt-outs. They are left out unless you decide before
          their turn.
        </Notice>
      )}
      {plan.capped && (
        <Notice tone="warn">
          {counted(plan.capped.rows, 'row')} must wait for the daily cap on calls to one number. The last can
          be called {when(plan.capped.until)}.
        </Notice>
      )}
      {[obstacle, ...plan.warnings].map((warning) => warning && <Notice tone="warn">{warning}</Notice>)}
      <div class="stats">
        <Stat name="To call" note={`Of ${counted(to_call + left, 'row')}`}>
          {count(to_call)}
        </Stat>
        <Stat name="First call" note={`On up to ${counted(channels, 'channel')}`}>
          {first_dial_at ? when(first_dial_at) : '–'}
        </Stat>
        <Stat name="Done by about" note="One attempt at everyone">
          {finish_at ? when(finish_at) : '–'}
        </Stat>
        <Stat name="Costs at most" note="If every attempt ran to its limit">
          {usd(plan.most_cost)}
        </Stat>
      </div>
      {plan.file && (
        <Card title="Contact file">
          <FileFacts file={plan.file} />
        </Card>
      )}
      {samples.length > 0 && (
        <Card title="What people will hear">
          <div class="body stack">
            {samples.map(({ line, phone, message, voicemail, others }) => (
              <blockquote key={line}>
                <small>{phoneNumber(phone)}</small>
                {message}
                {voicemail && <small>Voicemail: {voicemail}</small>}
                {others.map((other) => (
                  <small key={other.when}>
                    {other.when}: {other.text}
                  </small>
                ))}
              </blockquote>
            ))}
          </div>
        </Card>
      )}
      {left > 0 && (
        <Card title="Not called" about={`${counted(left, 'row')}, which will still be in the export`}>
          {left > listed.length && (
            <Facts
              of={Object.fromEntries(not_called.map(({ reason, rows }) => [sentence(reason), count(rows)]))}
            />
          )}
          <RefusedRows rows={listed} />
        </Card>
      )}
    </>
  );
}

function Launch({
  id,
  plan: { to_call, earlier, obstacle },
  again,
}: {
  id: string;
  plan: CampaignPlan;
  again: boolean;
}) {
  const { route } = useLocation();
  const isOver = earlier?.state === 'finished' || earlier?.state === 'cancelled';
  const launch = async (ticked: { again?: boolean; force?: boolean }): Promise<void> => {
    const choices = { again: again || !!ticked.again, force: !!ticked.force };
    route(`/campaigns/${(await send<CampaignStart>('POST', `/campaigns/${id}/start`, choices)).id}`, true);
  };
  return (
    <DialogButton
      label="Launch"
      icon={Rocket}
      class="primary"
      title="Launch this campaign?"
      confirm="Launch"
      act={launch}
    >
      <p>
        {earlier && !isOver
          ? 'The same campaign is already open. You will be taken to it, and nobody is rung twice.'
          : `${counted(to_call, 'number')} will be called. You can pause or cancel at any time.`}
      </p>
      {isOver && <Checkbox name="again" label="Call the same people with the same message again." required />}
      {obstacle && <Checkbox name="force" label="Start even though it cannot finish by its end." required />}
    </DialogButton>
  );
}
