import { rows, type Tx } from '../platform/db';
import { isE164 } from '../telnyx/message-events';
import { ourNumbersAmong } from '../tenants/caller-ids';
import type { TenantKeywords } from './keywords';
import { queueTexts, type TextToSend } from './outgoing';
import { isReaction } from './reactions';
import type { Message } from './store';

const CONFIRMATION =
  'You are unsubscribed and will get no more calls or texts from us. Reply START to undo this.';

export type Matched = Message & { reply?: string | undefined };

/** STOP and START are keywords of every tenant. A text that may be an opt-out gets no cheerful answer. */
export function keywordOf(
  { text, intent, unowned }: Message,
  keywords: TenantKeywords,
): { keyword: string; reply?: string } | undefined {
  if (intent === 'stop') return keywords.named('STOP') ?? { keyword: 'STOP', reply: CONFIRMATION };
  if (intent === 'start') return keywords.named('START') ?? { keyword: 'START' };
  return intent || unowned || isReaction(text) ? undefined : keywords.matching(text);
}

function replyTo(message: Matched): TextToSend[] {
  const { id, tenantId, from, to, reply, intent } = message;
  if (!reply || message.duplicateOf || message.carrierReplied || message.unowned || !isE164(from)) return [];
  const kind = intent === 'stop' ? 'confirmation' : 'reply';
  return [{ key: `reply:${id}`, tenantId, from: to, to: from, text: reply, kind }];
}

/**
 * Queues the replies that are due, up to `cap` a sender in 24 hours: two robots would otherwise talk for ever.
 * Our own numbers get none, since both robots would be ours.
 */
export async function queueReplies(
  tx: Tx,
  tenantId: string,
  messages: Matched[],
  cap: number,
): Promise<void> {
  const wanted = messages.flatMap(replyTo);
  if (wanted.length === 0) return;
  const senders = wanted.map(({ to }) => to);
  const ours = await ourNumbersAmong(tx, senders);
  const earlier = await rows<{ phone: string; replies: number }>(
    tx,
    `SELECT to_phone AS phone, count(*) AS replies FROM outgoing_texts
     WHERE to_phone = ANY ($2) AND queued_at > now() - interval '24 hours' AND tenant_id || '' = $1
       AND kind <> 'campaign' AND state <> 'withheld'
     GROUP BY to_phone`,
    [tenantId, senders],
  );
  const counts = new Map(earlier.map(({ phone, replies }) => [phone, replies]));
  const allowed: TextToSend[] = [];
  for (const reply of wanted) {
    const count = counts.get(reply.to) ?? 0;
    if (count < cap && !ours.has(reply.to)) allowed.push(reply);
    counts.set(reply.to, count + 1);
  }
  await queueTexts(tx, allowed);
}
