import type { Context } from '../context';
import { rows, tenantsIn } from '../platform/db';
import { startLoop, type Stoppable } from '../platform/loop';
import { claimTexts } from '../messages/claim';
import { recordReplies } from '../messages/delivery';
import { isSending } from '../messages/outgoing';
import { tidyTexts } from '../messages/tidy';
import { wakeNeglectedInboxes } from '../messages/waking';

const POLL_MS = 250;
const CHORES_MS = 1000;
/** How many tenants' texts one worker sends at once. */
const LANES = 4;

/** Sends queued texts, and picks up what a dead process or a lost signal left behind. */
export function startTextSender(context: Context): Stoppable {
  const { log } = context;
  const loops = [
    startLoop({ name: 'sending texts', everyMs: POLL_MS, log }, () => sendRound(context)),
    startLoop({ name: 'tidying texts', everyMs: CHORES_MS, log }, () => tidyTexts(context)),
    startLoop({ name: 'waking inboxes', everyMs: CHORES_MS, log }, () => wakeNeglectedInboxes(context)),
  ];
  return { stop: async () => void (await Promise.all(loops.map((loop) => loop.stop()))) };
}

/** One batch of each tenant that has texts queued, so that a long queue holds up no other. */
async function sendRound(context: Context): Promise<'more' | 'done'> {
  const waiting = await rows<{ tenant: string }>(
    context.db,
    tenantsIn("outgoing_texts WHERE state = 'queued'"),
  );
  let progress = 0;
  async function lane(): Promise<void> {
    for (let next = waiting.pop(); next && !context.draining.signal.aborted; next = waiting.pop())
      if (await sendBatch(context, next.tenant)) progress++;
  }
  const lanes = await Promise.allSettled(Array.from({ length: LANES }, lane));
  for (const result of lanes) if (result.status === 'rejected') throw result.reason;
  return progress > 0 ? 'more' : 'done';
}

/** Returns false if there was nothing to send, or the carrier asked us to wait. */
async function sendBatch(context: Context, tenantId: string): Promise<boolean> {
  const claimed = await claimTexts(context, tenantId);
  const sends = await Promise.all(
    claimed
      .filter(isSending)
      .map(async (text) => ({ text, reply: await context.telnyx.messaging.send(text) })),
  );
  await recordReplies(context, sends);
  const throttled = sends.some(({ reply }) => reply.result === 'refused' && reply.cause === 'rate_limited');
  return claimed.length > 0 && !throttled;
}
