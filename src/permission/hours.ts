import { memoized } from '../platform/memoized';
import { type TimeZone, timeZone } from '../platform/time-zones';

export const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const;

export interface WeeklyHours {
  days: (typeof WEEKDAYS)[number][];
  from: string;
  to: string;
  skip: string[];
}

export interface Window {
  opensAt: number;
  closesAt: number;
}

const SEARCH_DAYS = 21;
const DAY_MS = 86_400_000;
/** Of 1 January 1970, from which days are counted. */
const FIRST_WEEKDAY = WEEKDAYS.indexOf('thu');

const zonesIn = memoized((zones: string) => zones.split(' ').map(timeZone));
const sinceMidnight = (clock: string): number =>
  (Number(clock.slice(0, 2)) * 60 + Number(clock.slice(3))) * 60_000;

/**
 * The first stretch from `time` on in which calling hours are open in all of these zones (separated by spaces).
 * Undefined if they never are, or if there is no zone to go by.
 */
export function nextWindow(hours: WeeklyHours | 'any', zones: string, time: number): Window | undefined {
  if (hours === 'any') return { opensAt: time, closesAt: Infinity };
  if (!zones) return undefined;
  const horizon = time + (SEARCH_DAYS + 7 * hours.skip.length) * DAY_MS;
  for (let from = time; from < horizon;) {
    const windows = zonesIn(zones).map((zone) => nextWindowIn(hours, zone, from));
    const opensAt = Math.max(...windows.map((window) => window.opensAt));
    const closesAt = Math.min(...windows.map((window) => window.closesAt));
    if (opensAt < closesAt) return { opensAt, closesAt };
    from = opensAt;
  }
  return undefined;
}

function nextWindowIn(
  { days, from, to, skip }: WeeklyHours,
  zone: TimeZone | undefined,
  time: number,
): Window {
  if (!zone || days.length === 0 || !Number.isFinite(time)) return { opensAt: Infinity, closesAt: Infinity };
  for (let day = Math.floor(zone.clockAt(time) / DAY_MS); ; day++) {
    const midnight = day * DAY_MS;
    if (!days.some((name) => name === WEEKDAYS[(day + FIRST_WEEKDAY) % 7])) continue;
    if (skip.length > 0 && skip.includes(new Date(midnight).toISOString().slice(0, 10))) continue;
    const closesAt = zone.instantOf(midnight + sinceMidnight(to));
    if (closesAt > time)
      return { opensAt: Math.max(time, zone.instantOf(midnight + sinceMidnight(from))), closesAt };
  }
}
