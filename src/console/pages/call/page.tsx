import { ExternalLink, PhoneOff } from 'lucide-preact';
import { useRoute } from 'preact-iso/router';
import type { CallProgress, CallReport } from '../../../api/routes/calls';
import type { ContactHistory } from '../../../api/routes/contact-history';
import { send, withQuery } from '../../data/client';
import { CALM_MS, LIVE_MS, useGet } from '../../data/hooks';
import { DialogButton } from '../../ui/dialog';
import { phoneNumber, span, usd, words } from '../../ui/format';
import { PhoneLink } from '../../ui/links';
import { Card, Facts, Page } from '../../ui/page';
import { Loaded, Notice } from '../../ui/states';
import { CallStatus, purposeOf } from '../../ui/status';
import { Time } from '../../ui/time';
import { answersOf } from '../campaign/answers';
import { Timeline } from './timeline';

export function CallPage() {
  const path = `/calls/${encodeURIComponent(useRoute().params.id ?? '')}`;
  const result = useGet<CallReport>(path, ({ progress }) => (progress ? LIVE_MS : CALM_MS));
  return (
    <Loaded result={result}>
      {(call) => (
        <Page
          title={phoneNumber(call.phone)}
          badge={<CallStatus call={call} />}
          about={call.campaign && call.line && <Attempt call={call} />}
          parent={{ href: '/calls', name: 'Calls' }}
          actions={<Actions call={call} />}
        >
          {call.progress && <Standing progress={call.progress} workflowUrl={call.workflow_url} />}
          {call.events_pruned && (
            <Notice tone="info">
              The carrier's events for this call have been pruned. Its outcome and its charge are final.
            </Notice>
          )}
          <div class="split">
            <Card
              title="Timeline"
              about="In the order in which things happened, however late we heard of them."
            >
              <Timeline entries={call.timeline} startedAt={call.started_at} />
            </Card>
            <Details call={call} />
          </div>
        </Page>
      )}
    </Loaded>
  );
}

/** Its place among the calls to its row. */
function Attempt({ call: { id, campaign, campaign_name, line } }: { call: CallReport }) {
  const calls = useGet<ContactHistory>(`/campaigns/${campaign}/contacts/${line}`).data?.history.filter(
    ({ kind }) => kind === 'call',
  );
  const index = calls?.findIndex((one) => one.id === id) ?? -1;
  const before = calls?.[index - 1]?.result;
  return (
    <>
      {campaign_name} · {index >= 0 && `Attempt ${index + 1}${before ? `, after ${words(before)}` : ''} · `}
      <a href={`/campaigns/${campaign}/rows/${line}`}>All of their attempts</a>
    </>
  );
}

function Actions({ call: { id, phone, progress, workflow_url } }: { call: CallReport }) {
  return (
    <>
      {workflow_url && (
        <a class="button" href={workflow_url} target="_blank" rel="noreferrer">
          Open its workflow <ExternalLink />
        </a>
      )}
      {progress && (
        <DialogButton
          label="Hang up"
          icon={PhoneOff}
          class="danger"
          title={`Hang up on ${phoneNumber(phone)}?`}
          confirm="Hang up"
          danger
          act={() => send('POST', `/calls/${id}/hangup`)}
        >
          <p>The call ends now, and is charged for as long as it lasted.</p>
        </DialogButton>
      )}
    </>
  );
}

function Standing({ progress, workflowUrl }: { progress: CallProgress; workflowUrl: string | null }) {
  if (!progress.stuck) return <Notice tone="info">This call is waiting for {progress.waiting_for}.</Notice>;
  const query = `WorkflowType = 'call' AND ExecutionStatus = 'Running' AND RingtrueDeadline < '${new Date().toISOString()}'`;
  const search = workflowUrl && (
    <a href={withQuery(workflowUrl.replace(/\/[^/]*$/, ''), { query })} target="_blank" rel="noreferrer">
      Overdue calls in Temporal
    </a>
  );
  return (
    <Notice tone="bad" title="This call is stuck." action={search}>
      {progress.stuck}
    </Notice>
  );
}

function Details({ call }: { call: CallReport }) {
  const { campaign, direction, phone, caller_id, carrier_cost, answered_at, ended_at, progress } = call;
  const [theirs, ours] = [<PhoneLink phone={phone} />, phoneNumber(caller_id)];
  return (
    <Card title="Details">
      <Facts
        of={{
          To: direction === 'outbound' ? theirs : ours,
          From: direction === 'outbound' ? ours : theirs,
          Campaign: campaign ? <a href={`/campaigns/${campaign}`}>{call.campaign_name}</a> : purposeOf(call),
          'Line of the file': call.line,
          Tenant: call.tenant,
          Started: <Time at={call.started_at} />,
          Answered: answered_at && <Time at={answered_at} />,
          Ended: ended_at && <Time at={ended_at} />,
          Reason: call.reason,
          'Key pressed': call.key,
          Answer: call.answer,
          ...answersOf(call),
          'Talk time': call.talk_secs > 0 && span(call.talk_secs),
          Cost: !progress && usd(call.cost),
          "Carrier's cost": carrier_cost && usd(carrier_cost),
          Corrections: call.revision > 1 && call.revision - 1,
          Id: <code>{call.id}</code>,
        }}
      />
    </Card>
  );
}
