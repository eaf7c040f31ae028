import { callerIdsAmong } from '../calls/watched';
import type { Context } from '../context';
import { numbersWithTexts } from '../messages/numbers';
import { WEBHOOK_PATH } from '../telnyx/client';
import type { CarrierEvent } from '../telnyx/events';
import { readAsItsOwner } from '../telnyx/former-events';
import type { Delivery } from '../telnyx/records';

// The delivery log covers the whole Telnyx account. Only this installation's events may be taken from it.

/** Our number, and the other party's. Undefined for an event of a call. */
function numbersOf({ text, meaning }: CarrierEvent): { ours: string; theirs: string } | undefined {
  if (text) return { ours: text.to, theirs: text.from };
  return meaning.kind === 'text_report' ? { ours: meaning.from, theirs: meaning.to } : undefined;
}

/** What the addresses that an event was sent to say. Our host can have changed, or be another Ringtrue's. */
function addressee(urls: string[], publicUrl: string | undefined): 'us' | 'another' | 'unclear' {
  const addresses = urls.map((url) => url.replace(/\/?(\?.*)?$/, ''));
  if (publicUrl && addresses.includes(publicUrl + WEBHOOK_PATH)) return 'us';
  return addresses.length > 0 && !addresses.some((url) => url.endsWith(WEBHOOK_PATH)) ? 'another' : 'unclear';
}

/** Leaves out other applications' texts. Where the address does not say whose one is, its number does. */
export async function withoutOthersTexts(
  { db, settings }: Context,
  deliveries: Delivery[],
): Promise<CarrierEvent[]> {
  const judged = deliveries.map(({ event, urls }) => {
    const numbers = numbersOf(event);
    return { event, numbers, sentTo: numbers ? addressee(urls, settings.RINGTRUE_PUBLIC_URL) : 'us' };
  });
  const unclear = judged.flatMap(({ numbers, sentTo }) => (numbers && sentTo === 'unclear' ? numbers : []));
  const ours = new Set(
    unclear.length > 0
      ? [
          ...(await numbersWithTexts(db, unclear)),
          ...(await callerIdsAmong(
            db,
            unclear.map((pair) => pair.ours),
          )),
        ]
      : [],
  );
  return judged
    .filter(
      ({ numbers, sentTo }) => sentTo === 'us' || (sentTo === 'unclear' && ours.has(numbers?.ours ?? '')),
    )
    .map(({ event }) => event);
}

/** Also leaves out the calls of another installation that shares our connection. */
export async function ownEvents(context: Context, deliveries: Delivery[]): Promise<CarrierEvent[]> {
  const events = await withoutOthersTexts(context, deliveries);
  return events.filter(({ mark, body }) => mark ?? !readAsItsOwner(body).mark);
}
