import { useRoute } from 'preact-iso/router';
import type { CampaignProgress, CampaignReport } from '../../../api/routes/campaigns';
import { CALM_MS, LIVE_MS, useGet } from '../../data/hooks';
import { useIsOperator } from '../../data/me';
import { dayAndTime } from '../../ui/format';
import { Page } from '../../ui/page';
import { Loaded, Notice } from '../../ui/states';
import { CampaignBadge, waitText } from '../../ui/status';
import { Controls, Discard } from './controls';
import { Figures } from './figures';
import { Outcomes, OutcomesOverTime } from './outcomes';
import { Review } from './review';
import { Rows } from './rows';

export function CampaignPage() {
  const path = `/campaigns/${encodeURIComponent(useRoute().params.id ?? '')}`;
  const result = useGet<CampaignReport>(path, ({ finished_at }) => (finished_at ? CALM_MS : LIVE_MS));
  const isOperator = useIsOperator();
  return (
    <Loaded result={result}>
      {(campaign) => {
        const { id, name, state, tenant, started_at } = campaign;
        const about = [
          started_at ? `Launched ${dayAndTime(started_at)}` : 'Not launched yet',
          isOperator && `Tenant ${tenant}`,
        ];
        return (
          <Page
            title={name}
            badge={<CampaignBadge state={state} />}
            about={about.filter(Boolean).join(' · ')}
            parent={{ href: '/campaigns', name: 'Campaigns' }}
            actions={state !== 'draft' && <Controls campaign={campaign} />}
          >
            {state === 'draft' ? (
              <Review id={id}>
                <Discard id={id} />
              </Review>
            ) : (
              <Started key={id} campaign={campaign} />
            )}
          </Page>
        );
      }}
    </Loaded>
  );
}

function Started({ campaign }: { campaign: CampaignReport }) {
  const { id, state, tenant, waiting, warnings, end_at, finished_at } = campaign;
  const progress = useGet<CampaignProgress>(`/campaigns/${id}/progress`, finished_at ? CALM_MS : 2 * LIVE_MS);
  const wantsMoney = waiting?.for === 'funds' || waiting?.for === 'tenant';
  return (
    <>
      {waiting && state !== 'running' && (
        <Notice
          tone={wantsMoney || waiting.for === 'playback' ? 'warn' : 'info'}
          title="Not dialing."
          action={wantsMoney && <a href={`/balance?tenant=${tenant}`}>See the balance</a>}
        >
          {waitText(waiting)}
          {waiting.for === 'resume' && ' Calls that are up go on to their end.'}
        </Notice>
      )}
      {progress.data?.late && end_at && (
        <Notice tone="warn" title="Running late.">
          At this pace it will not get to everyone before it ends at {dayAndTime(end_at)}.
        </Notice>
      )}
      {warnings.map((warning) => (
        <Notice tone="warn">{warning}</Notice>
      ))}
      <Figures campaign={campaign} progress={progress.data} />
      <div class="split even">
        <OutcomesOverTime result={progress} />
        <Outcomes totals={campaign.totals} />
      </div>
      <Rows campaign={campaign} />
    </>
  );
}
