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
export function localTime(iso: string): string {
  const time = new Date(iso);
  const weekday = time.toLocaleDateString('en', { weekday: 'short' });
  const clock = time.toLocaleTimeString('en', {
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
    timeZoneName: 'short',
  });
  return `${weekday} ${time.toLocaleDateString('sv')} ${clock}`;
}
