import { nextWindow, type WeeklyHours } from './hours';

// A reminder has an event, and is of no use once that has begun.

export const HAS_PASSED = 'its time has passed';
export const PASSES_FIRST = 'its time passes before it can be contacted';

const DAY_MS = 86_400_000;
/** A time that is moved leaves this long before closing and before the event, since many rows may be moved to it. */
const MARGIN_MS = 3_600_000;

/** The time nearest to `wanted`, from now until the event, at which calling hours are open. */
export function nearestOpenTime(
  hours: WeeklyHours | 'any',
  zones: string,
  wanted: number,
  passesAt: number,
  now: number,
): number | undefined {
  const next = nextWindow(hours, zones, Math.max(now, wanted))?.opensAt ?? Infinity;
  if (next === wanted) return wanted;
  const earlier = lastOpenTime(hours, zones, wanted, now);
  if (earlier === undefined) return next < passesAt ? next : undefined;
  return next <= passesAt - MARGIN_MS && next - wanted <= wanted - earlier ? next : earlier;
}

const SEARCH_DAYS = [4, 30, 400];

/** Shortly before calling hours last closed, ahead of `time`. */
function lastOpenTime(
  hours: WeeklyHours | 'any',
  zones: string,
  time: number,
  now: number,
): number | undefined {
  for (const days of SEARCH_DAYS) {
    let found: number | undefined;
    let window = nextWindow(hours, zones, Math.max(now, time - days * DAY_MS));
    for (; window && window.closesAt <= time; window = nextWindow(hours, zones, window.closesAt))
      found = Math.max(window.opensAt, window.closesAt - MARGIN_MS);
    if (found !== undefined) return found;
  }
  return undefined;
}
