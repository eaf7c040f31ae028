import { broke, type Checks, eventOf, held, noted, notSeen, secs, type SeenEvent, TRIAL_KEY } from './record';

// What we assume of a call's commands and webhooks.

const UNANSWERED = notSeen('The call was not answered.');
const NO_KEY = notSeen(`No key was reported. If you did press ${TRIAL_KEY}, this assumption broke.`);
const LIFE = ['call.initiated', 'call.answered', 'call.hangup'];
/** A spoken sentence takes longer. One that is over sooner was never played. */
const SHORTEST_SPEECH_SECS = 1;

const verdictOf = (events: SeenEvent[]): SeenEvent | undefined => eventOf(events, 'detection.ended');
const gatherOf = (events: SeenEvent[]): SeenEvent | undefined =>
  events.find(({ type, values }) => type === 'call.gather.ended' && values.digits);
const typesOf = (events: SeenEvent[]): string => [...new Set(events.map(({ type }) => type))].join(', ');

export const CALL_CHECKS: Checks = {
  'Telnyx takes the dial, and its reply names the call': ({ call, notDialed }) => {
    const dial = call?.log.commands.find(({ step }) => step === 'dial');
    const mend = 'Run "ringtrue doctor" and "ringtrue status", and mend what they show.';
    if (!call || !dial)
      return broke(`Nothing was dialed. ${notDialed ?? call?.settled?.reason ?? ''}`.trim(), mend);
    if (dial.result !== 'accepted')
      return broke(`The dial got ${dial.error ?? 'no reply'}. ${notDialed ?? ''}`.trim(), mend);
    return call.log.controlId
      ? held(dial.sends > 1 ? `It was accepted after ${dial.sends} sends.` : 'It was accepted at once.')
      : noted('The reply had no call control id.');
  },

  'Webhooks reach the relay, with a signature that it accepts': ({ call, callEvents }) => {
    if (!call?.log.controlId && callEvents.length === 0) return notSeen('No call was placed.');
    const posted = callEvents.filter(({ recovered }) => !recovered);
    const mend =
      "Check RINGTRUE_PUBLIC_URL and TELNYX_PUBLIC_KEY, and that the application's webhook version is 2.";
    if (posted.length === 0) return broke('None did.', `People who answer hear nothing. ${mend}`);
    const missed = callEvents.filter(({ recovered }) => recovered);
    if (missed.length > 0)
      return broke(`These came only from the delivery log: ${typesOf(missed)}.`, `Calls will lag. ${mend}`);
    const [retried, repeated] = [
      posted.filter(({ attempt }) => attempt > 1),
      posted.filter(({ repeats }) => repeats > 0),
    ];
    return held(
      `${posted.length} did; ${retried.length} on a later try, and ${repeated.length} more than once.`,
    );
  },

  'Webhooks arrive within seconds': ({ callEvents, timing }) => {
    const lags = callEvents
      .filter(({ recovered, type }) => !recovered && type !== 'call.cost')
      .map(({ receivedAt, occurredAt }) => receivedAt - occurredAt);
    if (lags.length === 0) return notSeen('None arrived.');
    const saw = `They took ${secs(Math.min(...lags))} to ${secs(Math.max(...lags))}, with any difference of the clocks.`;
    return Math.max(...lags.map(Math.abs)) <= timing.marginMs
      ? held(saw)
      : broke(saw, "People may wait in silence. Check the proxy or tunnel, and this machine's clock.");
  },

  'A call is initiated, answered and hung up, in that order': ({ callEvents }) => {
    const life = callEvents.filter(({ type }) => LIFE.includes(type));
    if (!callEvents.some(({ type }) => !['call.initiated', 'call.hangup', 'call.cost'].includes(type)))
      return UNANSWERED;
    if (life.map(({ type }) => type).join() !== LIFE.join())
      return broke(
        `By Telnyx's times there were: ${typesOf(life) || 'none'}.`,
        'Talk time and price may be wrong.',
      );
    const overtaken = callEvents.filter(({ receivedAt, occurredAt }) =>
      callEvents.some((other) => other.occurredAt > occurredAt && other.receivedAt < receivedAt),
    );
    return held(
      overtaken.length > 0
        ? `These were overtaken on the way: ${typesOf(overtaken)}.`
        : 'All events arrived in order.',
    );
  },

  'Every event echoes our client_state': ({ callEvents }) => {
    if (callEvents.length === 0) return notSeen('There were no events.');
    const bare = callEvents.filter(({ marked }) => !marked);
    if (bare.length === 0) return held(`All ${callEvents.length} did.`);
    const saw = `These did not: ${typesOf(bare)}.`;
    return bare.every(({ type }) => type === 'call.cost')
      ? noted(saw)
      : broke(saw, 'The end of a speech may not be tied to its start, so outcomes may be wrong.');
  },

  'Detection gives its verdict in time': ({ callEvents, timing }) => {
    const [answer, verdict, hangup] = [
      eventOf(callEvents, '.answered'),
      verdictOf(callEvents),
      eventOf(callEvents, '.hangup'),
    ];
    if (!answer) return UNANSWERED;
    const means = `People wait ${secs(timing.verdictMs)} in silence, and mailboxes may be taken for people.`;
    if (!verdict) {
      if (eventOf(callEvents, 'greeting.ended')) return noted('A beep came with no verdict.');
      const cutShort = hangup && hangup.occurredAt - answer.occurredAt < timing.verdictMs;
      return cutShort ? notSeen('The call ended first.') : broke('None came.', means);
    }
    const tookMs = verdict.occurredAt - answer.occurredAt;
    const saw = `It said "${verdict.values.result}" ${secs(tookMs)} after the answer; we wait ${secs(timing.verdictMs)}.`;
    return tookMs <= timing.verdictMs ? held(saw) : broke(saw, means);
  },

  'A person is not taken for a machine': ({ callEvents }) => {
    const said = verdictOf(callEvents)?.values.result;
    if (!said) return notSeen('There was no verdict.');
    return said === 'machine'
      ? notSeen('The verdict was "machine". If you answered yourself, this assumption broke.')
      : held(`The verdict was "${said}".`);
  },

  "A mailbox's beep is reported": ({ callEvents }) => {
    const answer = eventOf(callEvents, '.answered');
    const beep = callEvents.find(
      ({ values }) => values.result === 'beep_detected' || values.status === 'cancelled_amd',
    );
    if (answer && beep) return held(`It came ${secs(beep.occurredAt - answer.occurredAt)} after the answer.`);
    if (verdictOf(callEvents)?.values.result !== 'machine')
      return notSeen('No mailbox answered. To try this, run again and let it ring.');
    const end = eventOf(callEvents, 'greeting.ended')?.values.result;
    return noted(
      end
        ? `The greeting ended as "${end}", with no beep.`
        : 'Neither a beep nor the end of the greeting was.',
    );
  },

  'A key ends the question, and is in its result': ({ callEvents }) => {
    const [key, gather] = [eventOf(callEvents, '.dtmf.received'), gatherOf(callEvents)];
    if (!key && !gather) return eventOf(callEvents, '.answered') ? NO_KEY : UNANSWERED;
    if (!gather) return broke('A key came, but no question ended with one.', 'Answers may be lost.');
    const { status, digits } = gather.values;
    return held(`It ended as "${status}" with ${digits}, ${key ? 'after' : 'with no'} call.dtmf.received.`);
  },

  'Speak events may or may not come during a question': ({ callEvents }) => {
    const gather = eventOf(callEvents, '.gather.ended');
    if (!gather) return notSeen('No question was asked.');
    const during = callEvents.filter(
      ({ type, step }) => type.startsWith('call.speak.') && step === gather.step,
    );
    return noted(during.length > 0 ? `These came: ${typesOf(during)}.` : 'None came.');
  },

  'A speech is played, and its end is reported': ({ callEvents, timing }) => {
    const failure = callEvents.find(
      ({ type, values }) => type === 'call.speak.failed' || values.status === 'failed',
    );
    if (failure)
      return broke(`${failure.type} says that it failed.`, 'People hear nothing. Try another voice.');
    const end = callEvents.findLast(
      ({ type, values }) => type === 'call.speak.ended' && values.status === 'completed',
    );
    const start = callEvents.find(({ type, step }) => type === 'call.speak.started' && step === end?.step);
    if (!end || !start)
      return notSeen('No speech was reported from start to end. Stay on the line until it hangs up.');
    const tookMs = end.occurredAt - start.occurredAt;
    const saw = `The last one was completed in ${secs(tookMs)}.`;
    return tookMs >= SHORTEST_SPEECH_SECS * timing.carrierSecondMs
      ? held(saw)
      : broke(saw, 'That is too short to have been heard.');
  },

  'A hangup gives its cause and SIP code': ({ callEvents }) => {
    const hangup = eventOf(callEvents, '.hangup');
    if (!hangup) return notSeen('No hangup event came.');
    const { hangup_cause: cause, sip_hangup_cause: sip, hangup_source: source } = hangup.values;
    const saw = `The cause was ${cause ?? 'missing'}, the SIP code ${sip ?? 'missing'} and the source ${source ?? 'missing'}.`;
    return cause && sip ? held(saw) : broke(saw, 'Busy, blocked and invalid numbers may not be told apart.');
  },

  'The outcome has the key that was pressed': ({ call, callEvents }) => {
    if (!call?.settled) return notSeen('No call was settled.');
    const { outcome, key, talkSecs, reason } = call.settled;
    const saw =
      `It is ${outcome}, with ${key ? `key ${key}` : 'no key'} and ${talkSecs} s of talk. ${reason ?? ''}`.trim();
    if (gatherOf(callEvents)?.values.digits !== TRIAL_KEY) return notSeen(saw);
    return key === TRIAL_KEY && outcome === 'delivered' ? held(saw) : broke(saw, 'Results may be wrong.');
  },

  'A cost event follows the hangup': ({ callEvents, endedAt }) => {
    const [hangup, cost] = [eventOf(callEvents, '.hangup'), eventOf(callEvents, '.cost')];
    if (!hangup) return notSeen('No hangup event came.');
    if (!cost)
      return notSeen(
        `None came in ${secs(endedAt - hangup.receivedAt)}. Some take two hours, and none comes without call_cost_in_webhooks.`,
      );
    const { total_cost: amount, billed_duration_secs: billed } = cost.values;
    const saw = `It came after ${secs(cost.receivedAt - hangup.receivedAt)}, with a cost of ${amount ?? 'null'} for ${billed ?? 'null'} s.`;
    return amount ? held(saw) : noted(saw);
  },
};
