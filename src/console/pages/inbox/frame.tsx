import type { ComponentChildren } from 'preact';
import type { Page as PageOf } from '../../../api/paging';
import { withQuery } from '../../data/client';
import { useGet } from '../../data/hooks';
import { Badge } from '../../ui/badge';
import { useFilter } from '../../ui/filters';
import { Page } from '../../ui/page';

const MOST_COUNTED = 25;

/** What the inbox's pages share. */
export function InboxFrame({
  actions,
  children,
}: {
  actions: ComponentChildren;
  children: ComponentChildren;
}) {
  const [tenant] = useFilter('tenant');
  const waiting = useGet<PageOf<unknown>>(
    withQuery('/messages', { tenant, only: 'review', limit: MOST_COUNTED }),
  ).data;
  const tabs = {
    '/inbox': 'Conversations',
    '/inbox/reviews': (
      <>
        To review
        {!!waiting?.data.length && (
          <Badge tone="warn">
            {waiting.data.length}
            {waiting.next_cursor && '+'}
          </Badge>
        )}
      </>
    ),
    '/inbox/keywords': 'Keywords',
    '/inbox/texts': 'All texts',
  };
  return (
    <Page
      title="Inbox"
      about="Texts that people sent to your numbers."
      actions={actions}
      tabs={Object.fromEntries(
        Object.entries(tabs).map(([path, name]) => [withQuery(path, { tenant }), name]),
      )}
    >
      {children}
    </Page>
  );
}

export const conversationPath = (tenant: string, phone: string): string =>
  withQuery('/inbox', { with: phone, of: tenant });
