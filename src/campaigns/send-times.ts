import { nextWindow, type WeeklyHours } from '../permission/hours';
import { HAS_PASSED, nearestOpenTime, PASSES_FIRST } from '../permission/reminders';
import { durationMs } from '../platform/durations';
import { memoized } from '../platform/memoized';
import { timeZone } from '../platform/time-zones';
import { timeReader, type WrittenTime } from '../spreadsheets/dates';
import { everydayZones, zoneNamed } from '../spreadsheets/zones';

// From a row's `send_at` to when it is contacted, and until when it may be.

export interface SendRule {
  send_before?: string | undefined;
  country?: string | undefined;
  hours: WeeklyHours | 'any';
  /** Without an event, a row goes however long ago its time was, as in a redial. */
  late?: boolean | undefined;
}

export interface SendTime {
  sendAt: number;
  /** When the thing that it is reminded of begins. Without `send_before` there is none. */
  passesAt: number | undefined;
}

export type Timed =
  SendTime | { outcome: 'suppressed'; reason: string } | { outcome: 'expired'; reason: string };

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
/** Beyond this the year is surely mistyped, and the campaign would never finish. */
const FARTHEST_MS = 5 * 366 * DAY_MS;
/** A job may take this long between writing "now" into its file and starting the campaign. */
const GRACE_MS = 15 * 60_000;

/** Gives the times of a row from its filled `send_at`, and the zones that its person may be in. */
export function sendTimer(rule: SendRule, now: number): (text: string, zones: string) => Timed {
  const read = timeReader(rule.country, now);
  const timed = memoized((_both: string, text: string, zones: string): Timed => {
    const written = read(text);
    const span = 'refusal' in written ? written : spanOf(written, zones);
    if ('refusal' in span) return { outcome: 'suppressed', reason: `its send_at ${span.refusal}` };
    return timesOf(span, rule, zones, now);
  });
  return (text, zones) => timed(`${zones},${text}`, text, zones);
}

/** The first and the last instant that a written time may mean. They differ for a date alone, or a number in several zones. */
interface Span {
  first: number;
  last: number;
}

function spanOf({ clock, dateOnly, zone }: WrittenTime, ownZones: string): Span | { refusal: string } {
  if (zone && /^(z$|utc|gmt|[+-])/i.test(zone)) {
    const [, sign = '+', hours = '0', minutes = '0'] = /([+-])(\d\d?):?(\d\d)?$/.exec(zone) ?? [];
    const instant = clock - Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * 60_000;
    return { first: instant, last: instant };
  }
  const names = zone ? zonesCalled(zone, ownZones, clock) : ownZones;
  if (!names)
    return {
      refusal: zone
        ? 'ends in what is no known time zone; leave that out, or write an offset like +01:00'
        : 'needs a time zone, which its number does not show; give the row a timezone',
    };
  const zones = names.split(' ').flatMap((name) => timeZone(name) ?? []);
  const instants = zones.map((one) => one.instantOf(clock));
  const isUnique = (instant: number, index: number): boolean =>
    zones[index]?.clockAt(instant) === clock && zones[index].clockAt(instant + HOUR_MS) !== clock;
  if (!dateOnly && !instants.every(isUnique))
    return { refusal: 'is a time that the clocks skip or repeat; add its offset, like -05:00' };
  return { first: Math.min(...instants), last: Math.max(...instants) + (dateOnly ? DAY_MS : 0) };
}

function zonesCalled(name: string, ownZones: string, clock: number): string | undefined {
  const own = ownZones
    .split(' ')
    .filter((zone) => timeZone(zone)?.abbreviationAt(clock) === name.toUpperCase());
  return own.join(' ') || (zoneNamed(name) ?? everydayZones(name, ownZones));
}

function timesOf(
  { first, last }: Span,
  { send_before, hours, late }: SendRule,
  zones: string,
  now: number,
): Timed {
  if (last > now + FARTHEST_MS)
    return { outcome: 'suppressed', reason: 'its send_at is more than five years away' };
  const isDay = last - first >= DAY_MS;
  const time = isDay ? (first + last) / 2 : send_before ? first : last;
  if (!send_before)
    return last < now - GRACE_MS && !late
      ? { outcome: 'expired', reason: HAS_PASSED }
      : { sendAt: nextWindow(hours, zones, time)?.opensAt ?? time, passesAt: undefined };

  const wanted = time - durationMs(send_before);
  // Something on a day without a time may be at its very start, unless the reminder is meant for that same day.
  const passesAt = isDay && wanted >= first ? last : first;
  if (passesAt <= now) return { outcome: 'expired', reason: HAS_PASSED };
  const sendAt = nearestOpenTime(hours, zones, wanted, passesAt, now);
  return sendAt === undefined ? { outcome: 'expired', reason: PASSES_FIRST } : { sendAt, passesAt };
}
