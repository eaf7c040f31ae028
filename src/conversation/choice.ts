import { isPersonsTone } from './detection';
import type { Facts, Keypress } from './facts';
import { isRound, type KeyAction, type Script } from './script';

export interface Choice {
  digit: string;
  action: KeyAction;
}

/** The keys that a person pressed when asked, and that mean something. A transfer, once sent, keeps its key. */
export function meantKeys({ keys, detection, commands }: Facts, script: Script): Keypress[] {
  return keys.filter(
    ({ digit, step, at }) =>
      script.keys[digit] && isRound(step) && (commands.transfer ?? isPersonsTone(detection, at)),
  );
}

/** The person's answer to the message: their first key that ends it. */
export function choiceOf(facts: Facts, script: Script): Choice | undefined {
  for (const { digit } of meantKeys(facts, script)) {
    const action = script.keys[digit];
    if (action && !action.repeat) return { digit, action };
  }
  return undefined;
}
