import type { CallProgress, CallSummary } from '../../api/routes/calls';
import type { CampaignSummary } from '../../api/routes/campaigns';
import { Badge, type Tone } from './badge';
import { words, when } from './format';
import { OutcomeLabel } from './outcomes';

const CAMPAIGN_TONES: Record<CampaignSummary['state'], Tone> = {
  draft: 'plain',
  scheduled: 'info',
  running: 'good',
  waiting: 'warn',
  paused: 'warn',
  finished: 'info',
  cancelled: 'plain',
};

const CALL_TONES: Record<CallProgress['state'], Tone> = {
  queued: 'plain',
  dialing: 'info',
  ringing: 'info',
  answered: 'good',
  speaking: 'good',
  transferring: 'good',
  transferred: 'good',
  hanging_up: 'plain',
  ending: 'plain',
};

export function CampaignBadge({ state }: Pick<CampaignSummary, 'state'>) {
  return <Badge tone={CAMPAIGN_TONES[state]}>{words(state)}</Badge>;
}

export function waitText({ why, until }: NonNullable<CampaignSummary['waiting']>): string {
  return until ? `${why} It goes on at ${when(until)}.` : why;
}

export const callTone = ({ state, stuck }: CallProgress): Tone => (stuck ? 'bad' : CALL_TONES[state]);

/** What a live call is doing, or what came of one that has ended. */
export function CallStatus({ call: { progress, outcome } }: { call: CallSummary }) {
  if (!progress) return outcome && <OutcomeLabel outcome={outcome} />;
  return <Badge tone={callTone(progress)}>{progress.stuck ? 'Stuck' : words(progress.state)}</Badge>;
}

export function purposeOf({ campaign_name, direction }: CallSummary): string {
  return direction === 'inbound' ? 'Incoming call' : (campaign_name ?? 'Single call');
}
