import type { CallDefinition } from './call-definition';
import { phraseOf } from './speech';
import { defaultLanguage } from './wording';
import type { Timing } from '../platform/timing';
import type { OneStep } from './one-step';
import type { Script } from './script';
import { timeLimitFor } from './time-limits';

export type Calling = Pick<CallDefinition, 'caller_name' | 'keys' | 'language' | 'voice' | 'phrases'> & {
  name: string;
};

export const USUAL_OPT_OUT_KEY = '9';
const RING_SECS = 30;

/**
 * What someone who rings one of our numbers gets, by the campaign that last called them. It holds nothing of the
 * message or of their row, since a caller id proves nothing.
 */
export function callbackScript(
  campaign: Calling | undefined,
  forward: string | undefined,
  timing: Timing,
): Script & OneStep {
  const key =
    Object.entries(campaign?.keys ?? {}).find(([, { opt_out }]) => opt_out)?.[0] ?? USUAL_OPT_OUT_KEY;
  const values = new Map([
    ['caller', campaign?.caller_name ?? campaign?.name],
    ['key', key],
  ]);
  const speech = (phrase: 'callback' | 'opted_out' | 'transfer_failed') =>
    phraseOf(campaign ?? {}, phrase, defaultLanguage(campaign ?? {}), (name) => values.get(name) ?? '');
  const script = {
    inbound: true,
    forward,
    ringSecs: RING_SECS,
    detection: 'none' as const,
    voicemail: null,
    message: speech(campaign ? 'callback' : 'transfer_failed'),
    keys: campaign ? { [key]: { optOut: true, say: speech('opted_out') } } : {},
  };
  return { ...script, timeLimitSecs: timeLimitFor(script, timing), carrierSecondMs: timing.carrierSecondMs };
}
