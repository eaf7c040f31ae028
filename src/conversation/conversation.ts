import type { Action, Speech } from '../telnyx/commands';
import { choiceOf } from './choice';
import { mayHaveRun } from './facts';
import { dueAfter, hangUp, type Move, resend, type Situation, waitUntil } from './moves';
import {
  BEEP_WAIT_SECS,
  hasKeys,
  KEY_WAIT_SECS,
  type KeyAction,
  ROUNDS,
  type SpeechStep,
  speechSecs,
  TRANSFER_RING_SECS,
} from './script';

/** What to do on a call that has been answered. */
export function converse(situation: Situation, answerSeenAt: number): Move {
  const { facts, script, timing } = situation;
  if (script.forward) return transfer(situation, script.forward, talkToPerson);
  // Once the message has begun, a late verdict starts nothing again.
  if (facts.commands.message) return talkToPerson(situation);
  if (facts.answerer === 'fax') return hangUp(situation);
  if (facts.answerer === 'machine') return leaveVoicemail(situation);
  const undecided = script.detection !== 'none' && facts.answerer === null;
  return (
    (undecided ? waitUntil(situation, answerSeenAt + timing.verdictMs, 'person or machine') : undefined) ??
    talkToPerson(situation)
  );
}

function leaveVoicemail(situation: Situation): Move {
  const { facts, script, timing } = situation;
  if (!script.voicemail) return hangUp(situation);
  const beepBy =
    (facts.verdictSeenAt ?? 0) + Math.max(BEEP_WAIT_SECS * timing.carrierSecondMs, timing.marginMs);
  const beforeBeep = !facts.greetingEnded && !facts.commands.voicemail;
  return (
    (beforeBeep ? waitUntil(situation, beepBy, 'the beep') : undefined) ??
    say(situation, 'voicemail', script.voicemail) ??
    hangUp(situation)
  );
}

function talkToPerson(situation: Situation): Move {
  const { facts, script } = situation;
  const toMachine = facts.answerer === 'machine' && facts.keys.length === 0;
  // A message that is not to be left on a machine may be private.
  if (toMachine && !script.voicemail) return hangUp(situation);
  if (!hasKeys(script)) return say(situation, 'message', script.message) ?? hangUp(situation);

  const choice = choiceOf(facts, script);
  if (choice) return answerKey(situation, choice.action);

  let speech = script.message;
  let reprompted = false;
  for (const round of ROUNDS) {
    if (facts.keys.some(({ digit, step }) => step === round && script.keys[digit]?.repeat)) {
      speech = script.message;
      continue;
    }
    const asking = ask(situation, round, speech);
    if (asking) return asking;
    // If the gather's end is lost, a key may be lost with it, so the person is not asked again.
    if (reprompted || toMachine || !facts.gathered.includes(round) || facts.speeches[round] === 'failed')
      break;
    reprompted = true;
    speech = script.reprompt ?? script.message;
  }
  return hangUp(situation);
}

function answerKey(situation: Situation, action: KeyAction): Move {
  return (
    (action.say && say(situation, 'reply', action.say)) ??
    (action.transfer ? transfer(situation, action.transfer, apologise) : hangUp(situation))
  );
}

function apologise(situation: Situation): Move {
  const { transferFailed } = situation.script;
  return (transferFailed && say(situation, 'transfer_failed', transferFailed)) ?? hangUp(situation);
}

function transfer(situation: Situation, to: string, ifNobodyPicksUp: (situation: Situation) => Move): Move {
  const { facts, script, callerId } = situation;
  const leg = facts.transfer;
  const action: Action = {
    do: 'transfer',
    to,
    from: callerId,
    ringSecs: TRANSFER_RING_SECS,
    timeLimitSecs: script.timeLimitSecs,
  };
  const send: Move = { do: 'send', step: 'transfer', action };
  const sent = facts.commands.transfer;
  if (!sent) return send;
  if (leg.placed === 'no' || (leg.ended && !leg.answered)) return ifNobodyPicksUp(situation);
  if (leg.ended) return hangUp(situation);
  if (leg.answered) return { do: 'wait', for: 'the conversation to end', until: Infinity };

  const ringsUntil = dueAfter(situation, sent, TRANSFER_RING_SECS) + situation.timing.requestMs;
  // Past that, either they are talking and the event is lost, or the person is waiting for nothing.
  const askAt = Math.max(ringsUntil, (leg.findings.inquired?.foundAt ?? 0) + situation.timing.probeMs);
  return (
    (leg.placed === 'maybe' ? resend(situation, sent, send) : undefined) ??
    waitUntil(situation, askAt, 'the transfer to be picked up') ?? { do: 'inquire', leg: 'transfer' }
  );
}

function say(situation: Situation, step: SpeechStep, speech: Speech): Move | undefined {
  if (situation.facts.speeches[step]) return undefined;
  return perform(situation, step, { do: 'say', speech }, speechSecs(speech));
}

function ask(situation: Situation, step: SpeechStep, speech: Speech): Move | undefined {
  const { facts, script } = situation;
  if (facts.gathered.includes(step) || facts.speeches[step] === 'failed') return undefined;
  const action: Action = {
    do: 'ask',
    speech,
    digits: Object.keys(script.keys).join(''),
    waitSecs: KEY_WAIT_SECS,
  };
  return perform(situation, step, action, speechSecs(speech) + KEY_WAIT_SECS);
}

/** Sends a speech and waits for its end. Undefined once it was refused or has run out of time. */
function perform(situation: Situation, step: SpeechStep, action: Action, secs: number): Move | undefined {
  const send: Move = { do: 'send', step, action };
  const sent = situation.facts.commands[step];
  if (!sent) return send;
  return (
    resend(situation, sent, send) ??
    (mayHaveRun(sent)
      ? waitUntil(situation, dueAfter(situation, sent, secs), `the end of the ${step}`)
      : undefined)
  );
}
