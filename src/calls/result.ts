import { priceOf, type Tariff } from '../ledger/pricing';
import type { Micros } from '../platform/money';
import type { HangupCause } from '../telnyx/call-events';
import { type Facts, type Leg, mayHaveRun } from './facts';
import type { CallOutcome } from './outcomes';
import { ROUNDS, type Script, SPEECH_STEPS } from './script';

/** What a call came to, by what is known now. */
export interface Result {
  /** False only if no phone can have rung. Such a call costs no attempt. */
  placed: boolean;
  outcome: CallOutcome;
  reason: string | null;
  key: string | null;
  answer: string | null;
  talkSecs: number;
  price: Micros;
  /** Events that should exist are missing, so all of this may yet change. */
  inDoubt: boolean;
}

type Verdict = [CallOutcome, (string | null)?];

const UNANSWERED: Partial<Record<HangupCause, CallOutcome>> = {
  busy: 'busy',
  rejected: 'rejected',
  invalid_number: 'invalid_number',
  no_answer: 'no_answer',
  failed: 'failed',
};

export function resultOf(facts: Facts, script: Script, tariff: Tariff): Result {
  const { main, transfer } = facts;
  const placed = main.placed !== 'no';
  const [outcome, reason = null] = !placed
    ? notPlaced(facts)
    : main.answered
      ? answered(facts, script)
      : unanswered(facts);
  const pressed = facts.keys.map(({ digit }) => ({ digit, action: script.keys[digit] }));
  const chosen = pressed.find(({ action }) => action && !action.repeat);
  const secsOf = (leg: Leg): number | undefined =>
    leg.talk ? Math.min(script.timeLimitSecs, Math.ceil((leg.talk.to - leg.talk.from) / 1000)) : undefined;
  const [talkSecs, transferSecs, to] = [secsOf(main), secsOf(transfer), chosen?.action?.transfer];
  return {
    placed,
    outcome,
    reason,
    key: (chosen ?? pressed[0])?.digit ?? null,
    answer: chosen?.action?.record ?? null,
    talkSecs: talkSecs ?? 0,
    price: priceOf(tariff, {
      talkSecs,
      transfer: to && transferSecs !== undefined ? { to, talkSecs: transferSecs } : undefined,
    }),
    inDoubt: placed && eventsAreMissing(facts, script),
  };
}

function notPlaced({ commands: { dial }, main: { findings } }: Facts): Verdict {
  if (!dial) return ['cancelled', (findings.stopped ?? findings.withdrawn)?.detail];
  if (findings.no_trace) return ['cancelled', 'the carrier has no record of the dial'];
  if (dial.result === 'invalid_number') return ['invalid_number', dial.error];
  return [dial.result === 'refused' ? 'failed' : 'cancelled', `dial refused: ${dial.error}`];
}

function unanswered({ main: { hangup, findings } }: Facts): Verdict {
  const outcome = hangup && UNANSWERED[hangup.cause];
  if (!outcome) return ['unknown', 'the carrier has not said whether it was answered'];
  if (outcome === 'no_answer' && findings.stopped) return ['cancelled', findings.stopped.detail];
  return [outcome, outcome === 'failed' ? hangup.detail : null];
}

function answered({ keys, answerer, speeches, commands, main }: Facts, script: Script): Verdict {
  if (keys.some(({ digit }) => script.keys[digit]?.optOut)) return ['opted_out'];
  if (keys.length > 0) return ['delivered'];
  const machine = answerer === 'machine' || answerer === 'fax';
  const step = commands.voicemail ? 'voicemail' : 'message';
  const [sent, end] = [commands[step], speeches[step]];
  if (end === 'completed') return [machine ? 'voicemail' : 'delivered'];
  if (end === 'failed') return ['failed', 'the audio could not be played'];
  if (mayHaveRun(sent)) {
    const cut = end === 'cut' || main.hangup?.byCallee || main.hangup?.cause === 'time_limit';
    return cut ? ['partial'] : ['unknown', 'the carrier has not said whether the message played to its end'];
  }
  const refusal = commands[step];
  if (refusal && refusal.result !== 'ended') return ['failed', `${step} refused: ${refusal.error}`];
  return machine ? ['machine'] : ['partial', 'ended before the message began'];
}

function eventsAreMissing(facts: Facts, script: Script): boolean {
  const legInDoubt = ({ placed, hangup, answered, answerLogged }: Leg): boolean =>
    placed !== 'no' && (!hangup || (!answerLogged && (answered || !UNANSWERED[hangup.cause])));
  if (legInDoubt(facts.main) || legInDoubt(facts.transfer)) return true;
  if (!facts.main.answered) return false;
  const asksForKeys = Object.keys(script.keys).length > 0;
  return (
    (script.detection !== 'none' && facts.answerer === null) ||
    SPEECH_STEPS.some((step) => mayHaveRun(facts.commands[step]) && !facts.speeches[step]) ||
    (asksForKeys &&
      ROUNDS.some((round) => mayHaveRun(facts.commands[round]) && !facts.gathered.includes(round)))
  );
}
