import { checksBehind } from '../calls/checks';
import { type Call, loadCalls } from '../calls/store';
import { nodesAt } from '../conversation/hearing';
import { stepAt } from '../conversation/order';
import { readVisit } from '../conversation/step-names';
import type { Db } from '../platform/db';
import { digitsOf, HIDDEN } from '../telnyx/call-events';
import type { CallMeaning, CarrierEvent } from '../telnyx/events';
import { partiesOf, readAsItsOwner } from '../telnyx/former-events';

// What someone types to prove who they are is compared on its way in, and kept nowhere.

type Pressed = CarrierEvent & { meaning: Extract<CallMeaning, { kind: 'key' | 'gather_ended' }> };

/** How far the carrier's clock may be from ours, in its seconds. */
const CLOCK_DOUBT_SECS = 2;

const hasDigits = (event: CarrierEvent): event is Pressed =>
  (event.meaning.kind === 'key' || event.meaning.kind === 'gather_ended') &&
  !['', '#'].includes(digitsOf(event.meaning));

/** The events as they may be stored. Every way into the event log goes through this. */
export async function withoutIdentityDigits(db: Db, events: CarrierEvent[]): Promise<CarrierEvent[]> {
  const pressed = events.filter(hasDigits);
  if (pressed.length === 0) return events;
  const checks = await checksBehind(
    db,
    pressed.map(({ mark, meaning: { controlId, legId, sessionId }, body }) => ({
      callId: mark?.callId,
      ids: { controlId, legId, sessionId },
      phone: partiesOf(body)?.to,
    })),
  );
  const ids = checks.flatMap(({ callId }) => callId ?? []);
  const calls = ids.length > 0 ? await loadCalls(db, ids) : [];
  const safe = new Map<CarrierEvent, CarrierEvent>();
  for (const [index, event] of pressed.entries()) {
    const call = calls.find(({ id }) => id === checks[index]?.callId);
    // After a restore, its mark may be all that there is to go by.
    const step = (event.mark ?? readAsItsOwner(event.body).mark)?.step;
    if (call) safe.set(event, asItsCallAllows(event, call));
    else if (step ? readVisit(step)?.part === 'check' : checks[index]?.suspect)
      safe.set(event, hidden(event));
  }
  return events.map((event) => safe.get(event) ?? event);
}

/** Digits that spill past the check are hidden too: only those at another question are kept. */
function asItsCallAllows(event: Pressed, { script, log }: Call): CarrierEvent {
  const { meaning, occurredAt } = event;
  const nodeAt = (earlierMs: number) =>
    nodesAt(script, meaning.step ?? stepAt(log.commands, occurredAt.getTime() - earlierMs))[0];
  const [node, justBefore] = [nodeAt(0), nodeAt(CLOCK_DOUBT_SECS * (script.carrierSecondMs ?? 0))];
  if ((node?.do === 'ask' || node?.do === 'digits') && justBefore?.do !== 'check') return event;
  const isWhole = meaning.kind === 'gather_ended' && !meaning.cut && !meaning.byBeep;
  return hidden(event, node?.do === 'check' && isWhole ? digitsOf(meaning) === node.expect : undefined);
}

function hidden(event: Pressed, matched?: boolean): CarrierEvent {
  const field = event.meaning.kind === 'key' ? 'digit' : 'digits';
  const wire = JSON.parse(event.body.toString()) as { data: { payload: Record<string, unknown> } };
  wire.data.payload[field] = HIDDEN;
  const meaning = { ...event.meaning, [field]: HIDDEN, matched };
  return { ...event, meaning, body: Buffer.from(JSON.stringify(wire)) };
}
