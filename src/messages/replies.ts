import { rows, type Tx } from '../platform/db';
import { isE164 } from '../telnyx/message-events';
import { ANY_TEXT, repliesTo } from './keywords';
import { queueTexts, type TextToSend } from './outgoing';
import type { Message } from './store';
import { gistOf, wordsOf } from './wording';

const CONFIRMATION =
  'You are unsubscribed and will get no more calls or texts from us. Reply START to undo this.';

/** The keywords that a message could match, best first. One that may be an opt-out gets no cheerful answer. */
function candidatesOf({ text, intent, unowned }: Message): string[] {
  if (intent === 'stop' || intent === 'start') return [intent.toUpperCase()];
  return intent || unowned ? [] : [wordsOf(text), gistOf(text), ANY_TEXT];
}

export type Matched = Message & { reply?: string | undefined };

interface Match {
  keyword: string;
  reply: string | undefined;
}

/** By message id, for those that match a keyword. STOP and START are keywords of every tenant. */
export async function matchKeywords(
  tx: Tx,
  tenantId: string,
  messages: Message[],
): Promise<Map<string, Match>> {
  const asked = messages.map((message) => ({ id: message.id, candidates: candidatesOf(message) }));
  const replies = new Map<string, string | undefined>([
    ['STOP', CONFIRMATION],
    ['START', undefined],
    ...(await repliesTo(
      tx,
      tenantId,
      asked.flatMap(({ candidates }) => candidates),
    )),
  ]);
  const matches = new Map<string, Match>();
  for (const { id, candidates } of asked) {
    const keyword = candidates.find((candidate) => replies.has(candidate));
    if (keyword) matches.set(id, { keyword, reply: replies.get(keyword) });
  }
  return matches;
}

function replyTo(message: Matched): TextToSend[] {
  const { id, tenantId, from, to, reply, intent } = message;
  if (!reply || message.twinOf || message.carrierReplied || message.unowned || !isE164(from)) return [];
  const kind = intent === 'stop' ? 'confirmation' : 'reply';
  return [{ key: `reply:${id}`, tenantId, from: to, to: from, text: reply, kind }];
}

/** Queues the replies that are due, up to `cap` a sender in 24 hours: two robots would otherwise talk for ever. */
export async function queueReplies(
  tx: Tx,
  tenantId: string,
  messages: Matched[],
  cap: number,
): Promise<void> {
  const wanted = messages.flatMap(replyTo);
  if (wanted.length === 0) return;
  const earlier = await rows<{ phone: string; replies: number }>(
    tx,
    `SELECT to_phone AS phone, count(*) AS replies FROM outgoing_texts
     WHERE to_phone = ANY ($2) AND queued_at > now() - interval '24 hours' AND tenant_id || '' = $1
       AND kind <> 'campaign' AND state <> 'withheld'
     GROUP BY to_phone`,
    [tenantId, wanted.map(({ to }) => to)],
  );
  const counts = new Map(earlier.map(({ phone, replies }) => [phone, replies]));
  const allowed: TextToSend[] = [];
  for (const reply of wanted) {
    const count = counts.get(reply.to) ?? 0;
    if (count < cap) allowed.push(reply);
    counts.set(reply.to, count + 1);
  }
  await queueTexts(tx, allowed);
}
