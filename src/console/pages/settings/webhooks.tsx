import { Plus, Webhook } from 'lucide-preact';
import { useWatch } from 'react-hook-form';
import type { EndpointReport, EndpointWithSecret } from '../../../api/routes/webhook-endpoints';
import type { WebhookType } from '../../../notifications/payloads';
import { send } from '../../data/client';
import { usePaged } from '../../data/hooks';
import { Badge } from '../../ui/badge';
import { DialogButton } from '../../ui/dialog';
import { useFilter } from '../../ui/filters';
import { counted } from '../../ui/format';
import { Checkbox, Choices, TextField } from '../../ui/forms/fields';
import { Page } from '../../ui/page';
import { Secret } from '../../ui/secret';
import { Empty } from '../../ui/states';
import { type Column, PagedTable } from '../../ui/table';
import { TenantField, TenantFilter, useChosenTenant } from '../../ui/tenants';

const EVENTS: Record<Exclude<WebhookType, 'webhook.test'>, string> = {
  'call.ended': 'A call has ended',
  'call.updated': 'An ended call was corrected',
  'contact.finished': 'A row of a campaign is done',
  'contact.opted_out': 'Someone has opted out',
  'campaign.waiting': 'A campaign has to wait',
  'campaign.finished': 'A campaign is over',
  'message.received': 'A text has come',
  'message.finalized': 'A text has arrived or failed',
  'contact.answered': 'Someone has answered',
  'balance.low': 'The balance is low',
};

const COLUMNS: Column<EndpointReport>[] = [
  { name: 'Address', kind: 'text', cell: ({ id, url }) => <a href={`/webhooks/${id}`}>{url}</a> },
  { name: 'State', cell: (endpoint) => <EndpointBadge endpoint={endpoint} /> },
  { name: 'Events', cell: ({ events }) => (events ? counted(events.length, 'kind') : 'Every kind') },
  { name: 'Tenant', cell: ({ tenant }) => tenant },
];

export function WebhooksPage() {
  const list = usePaged<EndpointReport>('/webhooks', { tenant: useFilter('tenant')[0] });
  const actions = (
    <>
      <TenantFilter />
      <AddEndpoint />
    </>
  );
  const empty = (
    <Empty icon={Webhook} title="No endpoints yet">
      Add the address of your own system, and it is told of each call, text and answer as it happens.
    </Empty>
  );
  return (
    <Page title="Webhooks" about="Where Ringtrue reports what happens." actions={actions}>
      <div class="card">
        <PagedTable list={list} keyOf={({ id }) => id} columns={COLUMNS} empty={empty} />
      </div>
    </Page>
  );
}

export function EndpointBadge({ endpoint: { enabled, failing_since } }: { endpoint: EndpointReport }) {
  if (!enabled) return <Badge tone="plain">Off</Badge>;
  return failing_since ? <Badge tone="bad">Failing</Badge> : <Badge tone="good">On</Badge>;
}

export const endpointValues = ({ url, events }: Pick<EndpointReport, 'url' | 'events'>) => ({
  url,
  every: !events,
  events: events ?? [],
});

export const endpointBody = ({ url, every, events }: ReturnType<typeof endpointValues>) => ({
  url: url.trim(),
  events: every ? null : events,
});

export function EndpointFields() {
  const every = useWatch({ name: 'every' });
  return (
    <>
      <TextField name="url" type="url" label="Address" placeholder="https://example.com/ringtrue" required />
      <Checkbox name="every" label="Send every kind of event" />
      {!every && <Choices name="events" label="Send when" options={EVENTS} several required />}
    </>
  );
}

function AddEndpoint() {
  return (
    <DialogButton
      label="Add an endpoint"
      icon={Plus}
      class="primary"
      title="Add an endpoint"
      confirm="Add"
      values={{ ...endpointValues({ url: '', events: null }), tenant: useChosenTenant() }}
      act={({ tenant, ...values }) =>
        send<EndpointWithSecret>('POST', '/webhooks', { tenant, ...endpointBody(values) })
      }
      result={({ secret }) => <Secret name="Signing secret" value={secret} />}
    >
      <EndpointFields />
      <TenantField />
    </DialogButton>
  );
}
