import { useRef } from 'preact/hooks';
import { Route, Router } from 'preact-iso/router';
import type { Me } from '../../api/routes/keys';
import { useGet } from '../data/hooks';
import { MeContext } from '../data/me';
import { ActivityPage } from '../pages/activity';
import { BalancePage } from '../pages/balance/page';
import { CallPage } from '../pages/call/page';
import { CallsPage } from '../pages/calls';
import { CampaignPage } from '../pages/campaign/page';
import { CampaignsPage } from '../pages/campaigns';
import { ComposePage } from '../pages/compose/page';
import { DoNotCallPage } from '../pages/do-not-call/page';
import { InboxPage } from '../pages/inbox';
import { OverviewPage } from '../pages/overview/page';
import { Loaded, NotFound } from '../ui/states';
import { Sidebar } from './sidebar';
import { StaleWarning } from './stale-warning';

export function Shell() {
  const me = useGet<Me>('/me');
  const main = useRef<HTMLElement>(null);
  const focusPage = (): void => main.current?.focus({ preventScroll: true });
  return (
    <div class="shell">
      <button class="skip" onClick={focusPage}>
        Skip to the page
      </button>
      <Sidebar me={me.data} />
      <main ref={main} tabIndex={-1}>
        <StaleWarning />
        <Loaded result={me}>
          {(value) => (
            <MeContext.Provider value={value}>
              <Router onRouteChange={focusPage}>
                <Route path="/" component={OverviewPage} />
                <Route path="/campaigns" component={CampaignsPage} />
                <Route path="/campaigns/new" component={ComposePage} />
                <Route path="/campaigns/:id" component={CampaignPage} />
                <Route path="/calls" component={CallsPage} />
                <Route path="/calls/:id" component={CallPage} />
                <Route path="/inbox" component={InboxPage} />
                <Route path="/do-not-call" component={DoNotCallPage} />
                <Route path="/balance" component={BalancePage} />
                <Route path="/activity" component={ActivityPage} />
                <Route default component={NoSuchPage} />
              </Router>
            </MeContext.Provider>
          )}
        </Loaded>
      </main>
    </div>
  );
}

const NoSuchPage = () => <NotFound>The console has no page at this address.</NotFound>;
