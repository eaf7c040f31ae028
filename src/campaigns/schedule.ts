import moment, { type Moment } from 'moment-timezone';
import { durationMs } from '../platform/durations';

const CLOCK = '([01]?\\d|2[0-3]):[0-5]\\d(:[0-5]\\d(\\.\\d+)?)?';
const RELATIVE = /^\+\d{1,5}(\.\d+)?[smhd]$/;
const TIME_OF_DAY = new RegExp(`^(tomorrow )?${CLOCK}$`);
const LOCAL = new RegExp(`^\\d{4}-\\d\\d-\\d\\d[T ]${CLOCK}$`);
const INSTANT = new RegExp(`^\\d{4}-\\d\\d-\\d\\d[T ]${CLOCK}(Z|[+-]\\d\\d(:?\\d\\d)?)$`);

export interface Times {
  start_at?: string | undefined;
  end_at?: string | undefined;
  timezone?: string | undefined;
}

const parse = (text: string, zone: string): Moment =>
  moment.tz(text.replace(' ', 'T').replace(/T(?=\d:)/, 'T0'), moment.ISO_8601, zone);

export const needsZone = (text: string): boolean => TIME_OF_DAY.test(text) || LOCAL.test(text);

export function isMoment(text: string): boolean {
  if (RELATIVE.test(text) || TIME_OF_DAY.test(text)) return true;
  return (LOCAL.test(text) || INSTANT.test(text)) && parse(text, 'UTC').isValid();
}

/**
 * When a campaign that is started `now` begins and ends. A time of day is today's even if it has passed: a job that
 * runs late must not remind people tomorrow of what is today. Only an end before its own start is on the next day.
 */
export function scheduleOf(
  { start_at, end_at, timezone = 'UTC' }: Times,
  now: number,
): { startAt: Date | null; endAt: Date | null } {
  const today = moment.tz(now, timezone);
  const dayAfter = (day: Moment): Moment => day.clone().add(1, 'day');
  const resolve = (text: string, day: Moment): Moment => {
    if (RELATIVE.test(text)) return moment.tz(now + durationMs(text.slice(1)), timezone);
    const clock = text.replace('tomorrow ', '');
    const date = (clock === text ? day : dayAfter(today)).format('YYYY-MM-DD');
    return parse(TIME_OF_DAY.test(text) ? `${date} ${clock}` : text, timezone);
  };
  const start = start_at ? resolve(start_at, today) : undefined;
  let end = end_at ? resolve(end_at, start ?? today) : undefined;
  if (start && end && end <= start && end_at && TIME_OF_DAY.test(end_at))
    end = resolve(end_at, dayAfter(start));
  return { startAt: start?.toDate() ?? null, endAt: end?.toDate() ?? null };
}
