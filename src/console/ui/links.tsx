import { Plus } from 'lucide-preact';
import { withQuery } from '../data/client';
import { phoneNumber } from './format';

export function NewCampaignLink() {
  return (
    <a class="button primary" href="/campaigns/new">
      <Plus /> New campaign
    </a>
  );
}

/** To every call with this number. */
export function PhoneLink({ phone }: { phone: string }) {
  return <a href={withQuery('/calls', { phone })}>{phoneNumber(phone)}</a>;
}
