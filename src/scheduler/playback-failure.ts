import { pauseItself } from '../campaigns/self-pause';
import type { Tx } from '../platform/db';
import { type Facts, mayHaveRun } from '../conversation/facts';
import { SPEECH_STEPS } from '../conversation/script';
import type { Call } from '../calls/store';

// What cannot be played to one contact will fail for the next, who would be rung only to hear silence.

export interface PlaybackFailure {
  campaignId: string;
  callId: string;
  cause: string;
}

export function playbackFailureOf({ id, campaignId }: Call, facts: Facts): PlaybackFailure | undefined {
  const [cause] = SPEECH_STEPS.flatMap((step) => {
    if (facts.speeches[step] === 'failed') return `could not play the audio of the ${step}`;
    const { result, error } = facts.commands[step] ?? {};
    const refused = (result === 'refused' || result === 'bad_setup') && !mayHaveRun(facts.commands[step]);
    return refused ? `refused the ${step} (${error})` : [];
  });
  return cause && campaignId ? { campaignId, callId: id, cause } : undefined;
}

export function pauseForPlayback(tx: Tx, { campaignId, callId, cause }: PlaybackFailure): Promise<void> {
  return pauseItself(
    tx,
    campaignId,
    'playback',
    `on call ${callId}, Telnyx ${cause}. Check its audio and voice`,
  );
}
