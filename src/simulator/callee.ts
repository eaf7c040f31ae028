import { type Chance, weighted } from './chance';

/** How whoever is rung behaves on one call. Times are in the carrier's seconds. */
export interface Callee {
  is:
    | 'person'
    | 'machine'
    /** An iPhone that asks who is calling, and then is picked up or goes to its mailbox. */
    | 'screening'
    | 'busy'
    | 'no_answer'
    | 'rejected'
    | 'invalid'
    | 'congestion'
    | 'unreachable'
    /** By a carrier on the way, as spam. */
    | 'blocked'
    /** The far end answers SIP 403. */
    | 'forbidden';
  ringSecs: number;
  verdictSecs: number;
  /** The detection result to report instead of the true one; null for none at all. */
  verdict?: string | null;
  /** From the start of a mailbox's greeting to its beep; null if it has none. */
  beepSecs: number | null;
  /** How long before the beep the greeting pauses, if it is that long. */
  pauseSecs: number;
  /** How long after a screening prompt its owner picks up, if the caller has said anything; null for never. */
  picksUpSecs: number | null;
  /** The part of the first speech after which a person hangs up. At 0 they do not wait for it. */
  hangsUpAt: number | null;
  /** What is pressed at each prompt in turn: keys, '' for none, or a number in [0, 1) that picks a valid answer. */
  presses: (string | number)[];
  /** The same, but for each gather in turn, in place of `presses`. Either may hold `HANG_UP`. */
  answers?: (string | number)[];
  /** Tones that come at these times after the answer, whatever is being said. */
  tones?: { atSecs: number; digit: string }[];
  /** How many speeches are reported as completed after 0.6 s, with nothing heard. */
  skippedSpeeches?: number;
  /** How long they stay on the line once answered. */
  staysSecs: number;
  /** From the end of the call to its cost event. */
  costAfterSecs: number;
}

export const HANG_UP = 'hang_up';
/** How many prompts of a long call a person keeps up with. */
const PATIENCE = 24;

export function calleeFrom(chance: Chance): Callee {
  const between = (purpose: string, least: number, most: number): number =>
    least + chance(purpose) * (most - least);
  const press = (round: number): string | number =>
    chance(`presses ${round}`) < 0.5 ? chance(`key ${round}`) : '';
  // Whoever has stayed for three prompts mostly goes on.
  const goOn = (round: number): string | number => {
    const roll = chance(`goes on ${round}`);
    return roll < 0.06 ? HANG_UP : roll < 0.15 ? '' : (roll * 1000) % 1;
  };
  const hangsUp = chance('hangs up');
  return {
    is: weighted(chance('is'), {
      person: 55,
      machine: 15,
      screening: 2,
      no_answer: 10,
      unreachable: 2,
      busy: 8,
      rejected: 2,
      blocked: 1,
      invalid: 3,
      congestion: 1,
      forbidden: 1,
    }),
    ringSecs: between('rings', 2, 12),
    // From 2 to 6 s, and 3.3 s on average.
    verdictSecs: 2 + 4 * chance('verdict') ** 2,
    beepSecs: chance('beeps') < 0.9 ? between('beep', 3, 25) : null,
    pauseSecs: between('pause', 7, 22),
    picksUpSecs: chance('picks up') < 0.5 ? between('picks up after', 5, 15) : null,
    hangsUpAt: hangsUp < 0.03 ? 0 : hangsUp < 0.15 ? between('hangs up at', 0.1, 0.8) : null,
    presses: Array.from({ length: PATIENCE }, (_none, index) => (index < 3 ? press : goOn)(index + 1)),
    staysSecs: Infinity,
    costAfterSecs: chance('slow cost') < 0.9 ? between('cost', 1, 60) : between('cost', 60, 7200),
  };
}

/** The office that a call is transferred to. */
export function transferTargetFrom(chance: Chance): Callee {
  const is = weighted(chance('is'), { person: 75, no_answer: 15, busy: 10 });
  return { ...calleeFrom(chance), is, hangsUpAt: null, staysSecs: 10 + chance('talks') * 40 };
}

/** A handset rings until it is answered, and does nothing by itself. */
export const BY_HAND: Partial<Callee> = {
  is: 'person',
  ringSecs: Infinity,
  verdictSecs: 2,
  hangsUpAt: null,
  presses: [],
  tones: [],
  staysSecs: Infinity,
  costAfterSecs: 1,
};
