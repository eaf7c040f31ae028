import { readFailure } from './failures';
import { BLOCKED_CODE } from './message-events';
import type { Reader } from './records';

export type SendReply =
  | { result: 'accepted'; messageId: string; parts: number | undefined }
  /** After 'later' the text did not go and may be sent again. After 'unsure' it may have gone. */
  | { result: 'later' | 'unsure' | 'blocked' | 'refused'; error: string };

export interface Messaging {
  send(text: { from: string; to: string; text: string }): Promise<SendReply>;
}

const QUEUE_FULL_CODE = '40318';

export function messagingOf({ sdk, webhookUrl, deadline }: Reader): Messaging {
  return {
    send: ({ from, to, text }) =>
      sdk.messages
        .send({ from, to, text, webhook_url: webhookUrl }, { signal: deadline() })
        .then(({ data }): SendReply => {
          if (!data?.id) return { result: 'unsure', error: 'the reply has no message id' };
          return { result: 'accepted', messageId: data.id, parts: data.parts };
        })
        .catch(readSendFailure),
  };
}

function readSendFailure(thrown: unknown): SendReply {
  const { result, error } = readFailure(thrown);
  const [, code] = error.split(' ');
  if (code === BLOCKED_CODE) return { result: 'blocked', error };
  if (result === 'unsure') return { result, error };
  const passing = code === QUEUE_FULL_CODE || ['rate_limited', 'bad_key', 'no_funds'].includes(result);
  return { result: passing ? 'later' : 'refused', error };
}
