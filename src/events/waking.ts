import { ROUNDS } from '../conversation/script';
import type { Timing } from '../platform/timing';
import { type StoredEvent, WAKING } from './store';

// Waking a workflow costs three state transitions, so an event that cannot change its next move does not.

/** What decides which events a live call needs to hear of. */
export interface Listener {
  detects: boolean;
  /** Its log has a detection verdict. */
  decided: boolean;
  /** Its message asks for a key. */
  asks: boolean;
}

export interface News {
  event: StoredEvent;
  /** Set if the event is to wait in the outbox until then. */
  notBefore?: number;
}

/** Time for the outbox to be swept and the workflow to start its timer, before the verdict's deadline. */
const LEAD_MS = 1000;

/** The one signal, if any, that these events of a call need. */
export function newsFor(
  call: Listener,
  events: StoredEvent[],
  timing: Timing,
  now: number,
): News | undefined {
  const awaitsVerdict = ({ meaning, leg }: StoredEvent): boolean =>
    call.detects && leg === 'main' && meaning.kind === 'answered';
  const promptEnded = ({ meaning }: StoredEvent): boolean =>
    call.asks &&
    meaning.kind === 'speech_ended' &&
    meaning.end !== 'failed' &&
    ROUNDS.some((round) => round === meaning.step);

  const urgent = events.findLast(
    (event) => WAKING.includes(event.meaning.kind) && !awaitsVerdict(event) && !promptEnded(event),
  );
  if (urgent) return { event: urgent };
  // An answer only starts the wait for the verdict, which nearly always comes first and makes it old news.
  const answer = call.decided ? undefined : events.find(awaitsVerdict);
  if (!answer) return undefined;
  const notBefore = answer.receivedAt.getTime() + timing.verdictMs - LEAD_MS;
  return notBefore > now ? { event: answer, notBefore } : { event: answer };
}
