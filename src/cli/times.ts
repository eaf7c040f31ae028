import { timeZone } from '../platform/time-zones';

/** A time of the API, to the second. */
export const moment = (time: string | null): string | null => time && time.replace(/\.\d+Z$/, 'Z');

export function span(ms: number): string {
  const secs = Math.round(Math.abs(ms) / 1000);
  if (secs < 120) return `${secs} s`;
  return secs < 7200 ? `${Math.round(secs / 60)} min` : `${Math.round(secs / 3600)} h`;
}

export function fromNow(time: string, now: number): string {
  const ms = Date.parse(time) - now;
  return ms > 0 ? `in ${span(ms)}` : `${span(ms)} ago`;
}

/** In this machine's time zone, which is named. */
export function localTime(iso: string, zoneName = Intl.DateTimeFormat().resolvedOptions().timeZone): string {
  const [time, zone] = [Date.parse(iso), zoneName ? timeZone(zoneName) : undefined];
  const clock = new Date(zone?.clockAt(time) ?? time);
  const [weekday, dayAndTime] = [clock.toUTCString().slice(0, 3), clock.toISOString().slice(0, 16)];
  return `${weekday} ${dayAndTime.replace('T', ' ')} ${zone?.abbreviationAt(time) ?? 'UTC'}`;
}
