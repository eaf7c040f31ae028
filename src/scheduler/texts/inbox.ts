import { matchReplies, recordReplies } from '../../campaigns/replies';
import type { Context } from '../../context';
import { finishMessages, takeUnhandled } from '../../messages/inbox';
import { transaction } from '../../platform/db';

const BATCH = 500;

/** Charges, forwards and answers a tenant's oldest unhandled texts, and gives replies to their rows. Safe to run twice. */
export async function handleBatch(context: Context, tenantId: string): Promise<'more' | 'done'> {
  const { messages, replies } = await transaction(context.db, async (tx) => {
    const messages = await takeUnhandled(context, tx, tenantId, BATCH);
    if (messages.length === 0) return { messages, replies: [] };

    const replies = await matchReplies(tx, tenantId, messages);
    await recordReplies(tx, replies);

    const byId = new Map(replies.map((reply) => [reply.messageId, reply]));
    const placed = messages.map((message) => {
      const { campaignId = null, line = null, answer = null, say } = byId.get(message.id) ?? {};
      // An answer is the campaign's, so no keyword replies to it.
      return { ...message, campaignId, line, answer, ...(answer !== null && { keyword: null, reply: say }) };
    });
    await finishMessages(context, tx, tenantId, placed);
    return { messages, replies };
  });
  if (replies.length > 0) context.notices.publish();
  return messages.length === BATCH ? 'more' : 'done';
}
