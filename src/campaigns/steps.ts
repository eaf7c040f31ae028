import type { CallOutcome } from '../conversation/outcomes';
import type { Definition } from './definition';

export const CHANNELS = ['call', 'text'] as const;
export type Channel = (typeof CHANNELS)[number];

/** One way in which a campaign tries to reach a person. */
export type Step =
  | { do: 'call'; retry: Definition['retry'] }
  /** It goes only to those whose calls have come to one of these outcomes. */
  | { do: 'text'; text: string; after: CallOutcome[] };

/** What a campaign does for each contact, in order. */
export function stepsOf({ retry }: Definition): Step[] {
  return [{ do: 'call', retry }];
}
