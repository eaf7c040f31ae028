import type Telnyx from 'telnyx';
import { ApiError } from './errors';
import { numberedPage } from './paging';
import type { Parts } from './parts';
import { addTextAccount } from './text-account';
import type { TextCentre } from './text-centre';

type OwnedNumber = Pick<Telnyx.NumbersPhoneNumberDetailed, 'phone_number' | 'connection_id'>;

/** What the portal would show. It starts as set up correctly, and any of it may be changed while it runs. */
export interface Account {
  /** Its webhook URL is the behaviour's, unless one is set here. */
  application: Telnyx.CallControlApplication;
  profile: Telnyx.OutboundVoiceProfile;
  /** Shown as nothing while the behaviour is not `funded`. */
  balance: Telnyx.BalanceRetrieveResponse.Data;
  /** Their messaging profiles are in the messaging set-up. */
  numbers: OwnedNumber[];
}

const PROFILE_ID = '2000000000000000002';

export function addAccount(parts: Parts, texts: TextCentre): Account {
  const { app, endpoint } = parts;
  const { behaviour, connectionId } = parts.world;
  const account: Account = {
    application: {
      record_type: 'call_control_application',
      id: connectionId,
      application_name: 'Simulated application',
      active: true,
      webhook_api_version: '2',
      call_cost_in_webhooks: true,
      outbound: { outbound_voice_profile_id: PROFILE_ID },
    },
    profile: {
      record_type: 'outbound_voice_profile',
      id: PROFILE_ID,
      name: 'Simulated profile',
      enabled: true,
      whitelisted_destinations: ['US', 'CA'],
      concurrent_call_limit: null,
      daily_spend_limit_enabled: false,
    },
    balance: {
      record_type: 'balance',
      balance: '100.00',
      available_credit: '100.00',
      pending: '0.00',
      currency: 'USD',
    },
    numbers: [{ phone_number: '+12025550100', connection_id: connectionId }],
  };

  app.get(
    '/v2/balance',
    endpoint('balance', (): Telnyx.BalanceRetrieveResponse => ({
      data: { ...account.balance, ...(!behaviour.funded && { balance: '0.00', available_credit: '0.00' }) },
    })),
  );
  app.get(
    '/v2/call_control_applications',
    endpoint('applications', (request) =>
      numberedPage([{ webhook_event_url: behaviour.webhookUrl, ...account.application }], request),
    ),
  );
  app.get(
    '/v2/outbound_voice_profiles/:id',
    endpoint('voice_profile', ({ params }): Telnyx.OutboundVoiceProfileRetrieveResponse => {
      if (params.id !== account.profile.id) throw new ApiError(404, '10005', 'Resource not found');
      return { data: account.profile };
    }),
  );
  const withProfile = (number: OwnedNumber): Partial<Telnyx.NumbersPhoneNumberDetailed> => ({
    ...number,
    messaging_profile_id: texts.setup.assignedProfileOf(number.phone_number),
  });
  app.get(
    '/v2/phone_numbers',
    endpoint('phone_numbers', (request) => numberedPage(account.numbers.map(withProfile), request)),
  );
  addTextAccount(parts, texts, () => account.numbers.map(({ phone_number }) => phone_number));
  return account;
}
