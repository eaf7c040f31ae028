import { Copy } from 'lucide-preact';
import { useRoute } from 'preact-iso/router';
import type { CampaignReport } from '../../../api/routes/campaigns';
import { SELDOM_MS, useGet } from '../../data/hooks';
import { Page } from '../../ui/page';
import { Loaded } from '../../ui/states';
import { Script } from './script';

export function ScriptPage() {
  const result = useGet<CampaignReport>(
    `/campaigns/${encodeURIComponent(useRoute().params.id ?? '')}`,
    SELDOM_MS,
  );
  return (
    <Loaded result={result}>
      {({ id, name }) => (
        <Page
          title="Words and settings"
          parent={{ href: `/campaigns/${id}`, name }}
          actions={
            <a class="button" href={`/campaigns/new?from=${id}`}>
              <Copy /> Copy to a new campaign
            </a>
          }
        >
          <Script id={id} />
        </Page>
      )}
    </Loaded>
  );
}
