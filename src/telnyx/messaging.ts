import { readFailure } from './failures';
import { withReference } from './message-events';
import type { Reader } from './records';
import { type CarrierCause, causeOfRefusal } from './text-failures';

export type SendReply =
  | { result: 'accepted'; messageId: string; parts: number | undefined }
  /** The text did not go. */
  | { result: 'refused'; cause: CarrierCause; error: string }
  /** It was never handed to Telnyx. */
  | { result: 'unsent' }
  /** It may have gone. */
  | { result: 'unsure'; error: string };

export interface Messaging {
  send(text: { from: string; to: string; text: string; reference: string }): Promise<SendReply>;
}

export function messagingOf({ sdk, webhookUrl, deadline }: Reader): Messaging {
  return {
    send: ({ from, to, text, reference }) =>
      sdk.messages
        .send(
          { from, to, text, webhook_url: webhookUrl && withReference(webhookUrl, reference) },
          { signal: deadline() },
        )
        .then(({ data }): SendReply => {
          if (!data?.id) return { result: 'unsure', error: 'no message id' };
          return { result: 'accepted', messageId: data.id, parts: data.parts };
        })
        .catch(readSendFailure),
  };
}

function readSendFailure(thrown: unknown): SendReply {
  const { result, error, status = 0, code } = readFailure(thrown);
  // To a command a 409 may mean "already done". To a text it is a plain refusal.
  if (result === 'unsure' && status !== 409) return { result, error };
  return { result: 'refused', cause: causeOfRefusal(status, code), error };
}
