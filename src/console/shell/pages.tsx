import { Route, Router } from 'preact-iso/router';
import { ActivityPage } from '../pages/activity/page';
import { BalancePage } from '../pages/balance/page';
import { CallPage } from '../pages/call/page';
import { CallsPage } from '../pages/calls';
import { CampaignPage } from '../pages/campaign/page';
import { PersonPage } from '../pages/campaign/person';
import { ScriptPage } from '../pages/campaign/script-page';
import { CampaignsPage } from '../pages/campaigns';
import { ListsPage } from '../pages/compose/lists';
import { ComposePage, ReviewPage } from '../pages/compose/page';
import { StartPage } from '../pages/compose/start';
import { DoNotCallPage } from '../pages/do-not-call/page';
import { ConversationsPage } from '../pages/inbox/conversations';
import { KeywordsPage } from '../pages/inbox/keywords';
import { ReviewsPage } from '../pages/inbox/reviews';
import { TextsPage } from '../pages/inbox/texts';
import { OverviewPage } from '../pages/overview/page';
import { PrivacyPage } from '../pages/privacy';
import { KeysPage } from '../pages/settings/keys';
import { NumbersPage } from '../pages/settings/numbers';
import { RatesPage } from '../pages/settings/rates';
import { SetUpPage } from '../pages/settings/set-up';
import { TenantPage } from '../pages/settings/tenant';
import { TenantsPage } from '../pages/settings/tenants';
import { WebhookPage } from '../pages/settings/webhook';
import { WebhooksPage } from '../pages/settings/webhooks';
import { NotFound } from '../ui/states';

/** The server has to know the first part of each path too: see src/api/console.ts. */
export function Pages({ onChange }: { onChange: () => void }) {
  return (
    <Router onRouteChange={onChange}>
      <Route path="/" component={OverviewPage} />
      <Route path="/campaigns" component={CampaignsPage} />
      <Route path="/campaigns/new" component={StartPage} />
      <Route path="/campaigns/lists" component={ListsPage} />
      <Route path="/campaigns/drafts/:id" component={ComposePage} />
      <Route path="/campaigns/drafts/:id/review" component={ReviewPage} />
      <Route path="/campaigns/:id" component={CampaignPage} />
      <Route path="/campaigns/:id/script" component={ScriptPage} />
      <Route path="/campaigns/:id/rows/:line" component={PersonPage} />
      <Route path="/calls" component={CallsPage} />
      <Route path="/calls/:id" component={CallPage} />
      <Route path="/inbox" component={ConversationsPage} />
      <Route path="/inbox/reviews" component={ReviewsPage} />
      <Route path="/inbox/keywords" component={KeywordsPage} />
      <Route path="/inbox/texts" component={TextsPage} />
      <Route path="/do-not-call" component={DoNotCallPage} />
      <Route path="/balance" component={BalancePage} />
      <Route path="/activity" component={ActivityPage} />
      <Route path="/tenants" component={TenantsPage} />
      <Route path="/tenants/:id" component={TenantPage} />
      <Route path="/numbers" component={NumbersPage} />
      <Route path="/rates" component={RatesPage} />
      <Route path="/keys" component={KeysPage} />
      <Route path="/webhooks" component={WebhooksPage} />
      <Route path="/webhooks/:id" component={WebhookPage} />
      <Route path="/privacy" component={PrivacyPage} />
      <Route path="/set-up" component={SetUpPage} />
      <Route default component={NoSuchPage} />
    </Router>
  );
}

const NoSuchPage = () => <NotFound>The console has no page at this address.</NotFound>;
