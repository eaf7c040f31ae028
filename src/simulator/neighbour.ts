import { randomUUID } from 'node:crypto';
import type Telnyx from 'telnyx';
import type { Webhooks } from './webhooks';

const URL = 'https://another-application.example/telnyx';
const NUMBER = '+13125550199';

/** Another application on the same account. Its webhooks fail, and show in the delivery log beside ours. */
export interface Neighbour {
  /** Someone texts its number. */
  getsText(from: string, text: string): void;
  /** One of its calls ends. */
  endsCall(to: string): void;
}

export function neighbourOf(webhooks: Webhooks): Neighbour {
  const messaging_profile_id = randomUUID();
  return {
    getsText(from, text) {
      const payload: Telnyx.MessagingInboundMessagePayload = {
        record_type: 'message',
        id: randomUUID(),
        type: 'SMS',
        direction: 'inbound',
        messaging_profile_id,
        from: { phone_number: from },
        to: [{ phone_number: NUMBER, status: 'webhook_delivered' }],
        text,
        parts: 1,
        received_at: new Date().toISOString(),
        autoresponse_type: text === 'STOP' ? 'STOP' : undefined,
      };
      webhooks.logFailure('message.received', payload, URL);
    },
    endsCall(to) {
      const payload: Telnyx.CallHangup.Payload = {
        connection_id: '1000000000000000009',
        call_control_id: `v3:${randomUUID()}`,
        call_leg_id: randomUUID(),
        call_session_id: randomUUID(),
        from: NUMBER,
        to,
        hangup_cause: 'normal_clearing',
      };
      webhooks.logFailure('call.hangup', payload, URL);
    },
  };
}
