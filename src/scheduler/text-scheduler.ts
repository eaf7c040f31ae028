import { tenantsToText } from '../campaigns/reviews';
import { tellNews } from '../campaigns/workflow-control';
import type { Context } from '../context';
import { type SendingText, tenantsWithReplies } from '../messages/outgoing';
import { restNumber } from '../messages/pace';
import { pause, startLoop, type Stoppable } from '../platform/loop';
import type { SendReply } from '../telnyx/messaging';
import { setAside } from './faults';
import { admitTexts } from './texts/admit';
import { recordSends } from './texts/results';

const POLL_MS = 250;
/** While texts are going. Those that become due meanwhile share the next pass. */
const REST_MS = 100;
const MOST_PER_TURN = 250;
/** If a worker dies, this many texts at most are left with an unknown fate. */
const MOST_UNANSWERED = 500;

/** Every worker runs this: give each tenant that has texts due a turn, and send what was admitted. */
export function startTextScheduler(context: Context): Stoppable {
  const { db, log, draining } = context;
  const sending = new Set<Promise<void>>();
  let unanswered = 0;
  let passes = 0;

  function send(texts: SendingText[]): void {
    unanswered += texts.length;
    const sent = sendTexts(context, texts)
      .catch((err: unknown) =>
        log.warn({ err }, "some texts' replies were lost, so their reports will have to tell"),
      )
      .finally(() => {
        unanswered -= texts.length;
        sending.delete(sent);
      });
    sending.add(sent);
  }

  /** Returns how long to rest. */
  async function giveTurn(tenantId: string, tenants: number): Promise<number> {
    const most = Math.min(MOST_PER_TURN, MOST_UNANSWERED - unanswered);
    if (most === 0) return REST_MS;
    const { texts, statuses, passedOver } = await admitTexts(context, tenantId, { most, tenants });
    if (texts.length > 0) send(texts);
    tellNews(context, statuses);
    if (statuses.some(({ reviewAt }) => reviewAt)) context.notices.publish();
    return passedOver || texts.length === MOST_PER_TURN ? 0 : texts.length > 0 ? REST_MS : POLL_MS;
  }

  const loop = startLoop({ name: 'scheduling texts', everyMs: POLL_MS, log }, async () => {
    const due = [...new Set([...(await tenantsWithReplies(db)), ...(await tenantsToText(db))])];
    // Another tenant goes first each time.
    const tenants = [...due.splice(passes++ % due.length), ...due];
    let restMs = POLL_MS;
    for (const [index, tenantId] of tenants.entries()) {
      if (draining.signal.aborted) break;
      const turn = giveTurn(tenantId, tenants.length - index);
      restMs = Math.min(restMs, await turn.catch((error: unknown) => setAside(context, error).then(() => 0)));
    }
    return restMs < POLL_MS ? pause(restMs).then(() => 'more') : 'done';
  });

  return {
    async stop() {
      await loop.stop();
      await Promise.all(sending);
    },
  };
}

async function sendTexts(context: Context, texts: SendingText[]): Promise<void> {
  const { db, telnyx, settings } = context;
  const { marginMs, inquiryMs } = settings.timing;
  // A process that has stalled since the checks sends nothing stale.
  const replyTo = (text: SendingText): Promise<SendReply> | SendReply =>
    Date.now() - text.sentAt.getTime() > marginMs ? { result: 'unsent' } : telnyx.messaging.send(text);
  const sends = await Promise.all(texts.map(async (text) => ({ text, reply: await replyTo(text) })));

  const retryAt = new Date(Date.now() + inquiryMs);
  await recordSends(context, sends, retryAt);
  const throttled = sends.filter(({ reply }) => reply.result === 'refused' && reply.cause === 'rate_limited');
  for (const from of new Set(throttled.map(({ text }) => text.from))) await restNumber(db, from, retryAt);
}
