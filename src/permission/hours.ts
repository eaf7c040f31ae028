import { DateTime } from 'luxon';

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

/**
 * The first stretch from `time` on in which calling hours are open in all of these zones (separated by spaces).
 * Undefined if they never are, or if there is no zone to go by.
 */
export function nextWindow(hours: WeeklyHours | 'any', zones: string, time: number): Window | undefined {
  if (hours === 'any') return { opensAt: time, closesAt: Infinity };
  if (!zones) return undefined;
  const horizon = time + (SEARCH_DAYS + 7 * hours.skip.length) * DAY_MS;
  for (let from = time; from < horizon;) {
    const windows = zones.split(' ').map((zone) => nextWindowIn(hours, zone, from));
    const opensAt = Math.max(...windows.map((window) => window.opensAt));
    const closesAt = Math.min(...windows.map((window) => window.closesAt));
    if (opensAt < closesAt) return { opensAt, closesAt };
    from = opensAt;
  }
  return undefined;
}

function nextWindowIn({ days, from, to, skip }: WeeklyHours, zone: string, time: number): Window {
  for (
    let day = DateTime.fromMillis(time, { zone }).startOf('day');
    day.isValid;
    day = day.plus({ days: 1 })
  ) {
    if (
      !days.some((name) => WEEKDAYS.indexOf(name) + 1 === day.weekday) ||
      skip.includes(day.toISODate() ?? '')
    )
      continue;
    const at = (clock: string): number =>
      day.set({ hour: Number(clock.slice(0, 2)), minute: Number(clock.slice(3)) }).toMillis();
    if (at(to) > time) return { opensAt: Math.max(time, at(from)), closesAt: at(to) };
  }
  return { opensAt: Infinity, closesAt: Infinity };
}
