import type { Facts } from './facts';
import { type KeyAction, ROUNDS, type Script } from './script';

export interface Choice {
  digit: string;
  action: KeyAction;
}

/** The person's answer to the message: their first key that ends it. One pressed before it began answers nothing. */
export function choiceOf({ keys }: Facts, script: Script): Choice | undefined {
  for (const { digit, step } of keys) {
    const action = script.keys[digit];
    if (action && !action.repeat && ROUNDS.some((round) => round === step)) return { digit, action };
  }
  return undefined;
}
