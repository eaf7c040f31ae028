import { Megaphone } from 'lucide-preact';
import type { CampaignSummary } from '../../api/routes/campaigns';
import { withQuery } from '../data/client';
import { usePaged } from '../data/hooks';
import { useIsOperator } from '../data/me';
import { useFilter } from '../ui/filters';
import { NewCampaignLink } from '../ui/links';
import { Page } from '../ui/page';
import { ProgressOf } from '../ui/progress-bar';
import { Empty } from '../ui/states';
import { CampaignBadge, waitText } from '../ui/status';
import { PagedTable } from '../ui/table';
import { TenantFilter } from '../ui/tenants';
import { Time } from '../ui/time';
import { Drafts } from './compose/drafts';

export function CampaignsPage() {
  const [tenant] = useFilter('tenant');
  const list = usePaged<CampaignSummary>('/campaigns', { tenant });
  const actions = (
    <>
      <TenantFilter />
      <a class="button" href={withQuery('/campaigns/lists', { tenant })}>
        Saved lists
      </a>
      <NewCampaignLink />
    </>
  );
  return (
    <Page
      title="Campaigns"
      about="A message, and a list of people to call or text with it."
      actions={actions}
    >
      <Drafts tenant={tenant} />
      <div class="card">
        <PagedTable
          list={list}
          keyOf={({ id }) => id}
          columns={[
            {
              name: 'Name',
              kind: 'text',
              cell: ({ id, name, waiting }) => (
                <>
                  <a href={`/campaigns/${id}`}>{name}</a>
                  {waiting && <small>{waitText(waiting)}</small>}
                </>
              ),
            },
            { name: 'State', cell: ({ state }) => <CampaignBadge state={state} /> },
            { name: 'Rows done', cell: ({ id }) => <ProgressOf id={id} /> },
            useIsOperator() && { name: 'Tenant', cell: (campaign) => campaign.tenant },
            { name: 'Launched', cell: ({ started_at }) => started_at && <Time at={started_at} /> },
            { name: 'Ended', cell: ({ finished_at }) => finished_at && <Time at={finished_at} /> },
          ]}
          empty={
            <Empty icon={Megaphone} title="No campaigns yet">
              Upload a contact file and write a message. You can review both before anyone is rung.
            </Empty>
          }
        />
      </div>
    </Page>
  );
}
