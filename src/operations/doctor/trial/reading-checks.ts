import {
  broke,
  type Checks,
  clockOffsetOf,
  eventOf,
  held,
  type Look,
  noted,
  notSeen,
  secs,
  type TrialRecord,
  type Verdict,
} from './record';

// What we assume of Telnyx's API, which stands in for the webhooks that are lost.

/** How far the carrier's API may lag behind a call. */
const LAG_SECS = 5;
const NO_HANGUP = notSeen('No hangup event came to compare it with.');

/** By our clock. */
function timeOf(record: TrialRecord, ending: string): number | undefined {
  const event = eventOf(record.callEvents, ending);
  return event && event.occurredAt + clockOffsetOf(record);
}

/** The readings that succeeded, and lay wholly between two times. */
function between<Value>(
  looks: Look<Value>[],
  from = -Infinity,
  to = Infinity,
): (Look<Value> & { value: Value })[] {
  return looks.flatMap((look) =>
    look.value && look.from >= from && look.to <= to ? { ...look, value: look.value, error: undefined } : [],
  );
}

/** The verdict on an endpoint that never answered. */
function unread(looks: Look<unknown>[], means: string): Verdict | undefined {
  if (looks.length === 0) return notSeen('There was no call to ask about.');
  return looks.every(({ error }) => error)
    ? broke(`It could not be read: ${looks.at(-1)?.error}.`, means)
    : undefined;
}

const graceOf = ({ timing }: TrialRecord): number =>
  Math.max(LAG_SECS * timing.carrierSecondMs, timing.watchMs);

export const READING_CHECKS: Checks = {
  "A call's status has an end_time once it has ended, and not before": (record) => {
    const means = 'A call whose hangup is lost keeps its channel until its time limit.';
    const trouble = unread(record.looks.status, means);
    const hangup = eventOf(record.callEvents, '.hangup');
    if (trouble || !hangup) return trouble ?? NO_HANGUP;
    const endedAt = hangup.occurredAt + clockOffsetOf(record);
    const first = between(record.looks.status).find(({ value }) => value.endedAt);
    if (!first) return broke(`It had none ${secs(record.endedAt - endedAt)} after the hangup.`, means);
    const apartMs = Math.abs((first.value.endedAt ?? 0) - hangup.occurredAt);
    if (first.to < endedAt - graceOf(record))
      return broke(
        `It had one ${secs(endedAt - first.to)} before the hangup.`,
        'Live calls may be settled too early.',
      );
    return held(
      `It had one ${secs(Math.max(0, first.to - endedAt))} after the hangup, ${secs(apartMs)} from the event's time.`,
    );
  },

  'A ringing call may or may not be among the active calls': (record) => {
    const ringing = between(
      record.looks.list,
      undefined,
      timeOf(record, '.answered') ?? timeOf(record, '.hangup') ?? 0,
    );
    if (ringing.length === 0) return notSeen('The list was not read while it rang.');
    const listed = ringing.filter(({ value }) => value.listed);
    const duration =
      listed.length > 0 ? `, last with a call_duration of ${listed.at(-1)?.value.durationSecs}` : '';
    return noted(`It was in ${listed.length} of ${ringing.length} readings${duration}.`);
  },

  'An answered call is among the active calls, with our client_state': (record) => {
    const means = 'A call that we have lost track of would not be found and hung up.';
    const trouble = unread(record.looks.list, means);
    const [answeredAt, endedAt] = [timeOf(record, '.answered'), timeOf(record, '.hangup')];
    if (trouble || !answeredAt) return trouble ?? notSeen('No answer was reported.');
    const talking = between(record.looks.list, answeredAt, endedAt);
    const listed = talking.filter(({ value }) => value.listed);
    if (listed.some(({ value }) => !value.marked)) return broke('It was listed without it.', means);
    const saw = `It was in ${listed.length} of ${talking.length} readings.`;
    if (listed.length > 0) return held(saw);
    return talking.some(({ from }) => from > answeredAt + graceOf(record)) ? broke(saw, means) : notSeen(saw);
  },

  'An ended call leaves the active calls': (record) => {
    const endedAt = timeOf(record, '.hangup');
    const after = between(record.looks.list, endedAt);
    const last = after.at(-1);
    if (!endedAt || !last) return endedAt ? notSeen('The list was not read after the hangup.') : NO_HANGUP;
    return last.value.listed
      ? broke(`It was still there after ${secs(last.from - endedAt)}.`, 'A lost hangup may go unnoticed.')
      : held(`It was gone ${secs(last.to - endedAt)} after the hangup.`);
  },

  "The delivery log has the call's events, though it may have holes": (record) => {
    const trouble = unread(
      record.looks.log,
      'Lost webhooks cannot be recovered, and a lost one may be a STOP.',
    );
    const last = between(record.looks.log).at(-1);
    if (trouble || !last) return trouble ?? NO_HANGUP;
    const sought = record.callEvents.filter(({ type }) => type !== 'call.cost');
    const missing = sought.filter(({ id }) => !last.value.includes(id));
    const when = `${secs(last.to - (timeOf(record, '.hangup') ?? record.startedAt))} after the call`;
    if (sought.length > 0 && missing.length === 0)
      return held(`A search found all ${sought.length}, ${when}.`);
    if (last.value.length === 0)
      return noted(`A search found nothing, ${when}. If that is so on every run, the search does not work.`);
    return noted(
      `A search found ${last.value.length}, ${when}, and lacked ${missing.map(({ type }) => type).join(', ') || 'none'}.`,
    );
  },

  'Replies may or may not tell their rate limit': ({ looks }) => {
    const endpoints: [string, Look<unknown>[]][] = [
      ['status', looks.status],
      ['active calls', looks.list],
      ['delivery log', looks.log],
    ];
    const told = endpoints.flatMap(([name, [look]]) => {
      const { remaining, resetSecs } = look?.limit ?? {};
      if (remaining === undefined) return look ? `${name}: not told` : [];
      return `${name}: ${remaining} left${resetSecs === undefined ? '' : ` for ${resetSecs} s`}`;
    });
    return told.length > 0 ? noted(`For ${told.join('; ')}.`) : notSeen('Nothing was read.');
  },
};
