import { pauseItself } from '../campaigns/self-pause';
import type { Tx } from '../platform/db';
import { type Facts, mayHaveRun } from '../conversation/facts';
import { isSpeech } from '../conversation/step-names';
import type { Call } from '../calls/store';
import { noteBrokenAudio } from '../campaigns/broken-audio';
import type { Campaign } from '../campaigns/store';
import { nameOfStep } from '../conversation/story';

// What cannot be played to one contact will fail for the next, who would be rung only to hear silence.

export interface PlaybackFailure {
  callId: string;
  cause: string;
}

export function playbackFailureOf({ id }: Call, facts: Facts): PlaybackFailure | undefined {
  const [cause] = facts.steps.filter(isSpeech).flatMap((step) => {
    if (facts.speeches[step] === 'failed') return `could not play ${nameOfStep(step)}`;
    const { result, error } = facts.commands[step] ?? {};
    const refused = (result === 'refused' || result === 'bad_setup') && !mayHaveRun(facts.commands[step]);
    return refused ? `refused ${nameOfStep(step)} (${error})` : [];
  });
  return cause ? { callId: id, cause } : undefined;
}

export async function pauseForPlayback(
  tx: Tx,
  campaign: Campaign,
  { callId, cause }: PlaybackFailure,
): Promise<void> {
  const explanation = `on call ${callId}, Telnyx ${cause}. Check its audio and voice`;
  await pauseItself(tx, campaign.id, 'playback', explanation);
  await noteBrokenAudio(tx, campaign, explanation);
}
