import { type Chance, weighted } from './chance';

/** How whoever is rung behaves on one call. Times are in the carrier's seconds. */
export interface Callee {
  is: 'person' | 'machine' | 'busy' | 'no_answer' | 'rejected' | 'invalid' | 'congestion';
  ringSecs: number;
  verdictSecs: number;
  /** The detection result to report instead of the true one; null for none at all. */
  verdict?: string | null;
  /** From a machine's answer to its beep; null if it has none. */
  beepSecs: number | null;
  /** The part of the first speech after which a person hangs up. */
  hangsUpAt: number | null;
  /** The key pressed in each gather in turn: a digit, '' for none, or a number in [0, 1) that picks a valid one. */
  presses: (string | number)[];
  /** How long they stay on the line once answered. */
  staysSecs: number;
}

export function calleeFrom(chance: Chance): Callee {
  const between = (purpose: string, least: number, most: number): number =>
    least + chance(purpose) * (most - least);
  const press = (round: number): string | number =>
    chance(`presses ${round}`) < 0.5 ? chance(`key ${round}`) : '';
  return {
    is: weighted(chance('is'), {
      person: 55,
      machine: 17,
      no_answer: 12,
      busy: 8,
      rejected: 3,
      invalid: 3,
      congestion: 2,
    }),
    ringSecs: between('rings', 2, 12),
    verdictSecs: between('verdict', 1.5, 3),
    beepSecs: chance('beeps') < 0.9 ? between('beep', 5, 12) : null,
    hangsUpAt: chance('hangs up') < 0.15 ? between('hangs up at', 0.1, 0.8) : null,
    presses: [press(1), press(2), press(3)],
    staysSecs: Infinity,
  };
}

/** The office that a call is transferred to. */
export function transferTargetFrom(chance: Chance): Callee {
  const is = weighted(chance('is'), { person: 75, no_answer: 15, busy: 10 });
  return { ...calleeFrom(chance), is, staysSecs: 10 + chance('talks') * 40 };
}
