import { useMutation } from '@tanstack/preact-query';
import { ArrowRight } from 'lucide-preact';
import { useState } from 'preact/hooks';
import type { CampaignReport } from '../../../api/routes/campaigns';
import { send } from '../../data/client';
import { type Fields, Form } from '../../ui/form';
import { Page } from '../../ui/page';
import { Failure } from '../../ui/states';
import { TenantPicker, useChosenTenant } from '../../ui/tenants';
import { Review } from '../campaign/review';
import { ContactsCard } from './contacts';
import { definitionOf } from './definition';
import { MessageCard } from './message';
import { ScheduleCard } from './schedule';

const discard = (id: string) => send('DELETE', `/campaigns/${id}`);

async function makeDraft(definition: object, file: File): Promise<CampaignReport> {
  const { id } = await send<CampaignReport>('POST', '/campaigns', definition);
  try {
    return await send<CampaignReport>('PUT', `/campaigns/${id}/contacts`, file);
  } catch (error) {
    await discard(id);
    throw error;
  }
}

export function ComposePage() {
  const tenant = useChosenTenant();
  const [columns, setColumns] = useState<string[]>([]);
  const drafting = useMutation({
    mutationFn: (fields: Fields) => makeDraft({ ...definitionOf(fields), tenant }, fields.file('contacts')),
    onSuccess: () => scrollTo(0, 0),
  });
  const editing = useMutation({ mutationFn: discard, onSettled: () => drafting.reset() });
  const draft = drafting.data;
  return (
    <Page
      title={draft ? `Review: ${draft.name}` : 'New campaign'}
      about="Nobody is rung until you launch it."
      parent={{ href: '/campaigns', name: 'Campaigns' }}
      actions={!draft && <TenantPicker />}
    >
      {draft && (
        <Review id={draft.id}>
          <button onClick={() => editing.mutate(draft.id)}>Back to editing</button>
        </Review>
      )}
      {/* It stays in the page during the review, so that it keeps what was typed and the file. */}
      <Form class="stack compose" hidden={!!draft} onSubmit={(fields) => drafting.mutate(fields)}>
        <ContactsCard onColumns={setColumns} />
        <MessageCard columns={columns} tenant={tenant} />
        <ScheduleCard />
        <Failure error={drafting.error} />
        <div class="row end">
          <button class="primary" disabled={drafting.isPending}>
            {drafting.isPending ? 'Checking…' : 'Review'} <ArrowRight />
          </button>
        </div>
      </Form>
    </Page>
  );
}
