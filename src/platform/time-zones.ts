import moment from 'moment-timezone';

// Every rule of a time zone comes from this package, since Node's own are only as new as Node.

export interface TimeZone {
  name: string;
  /** What its clocks show at an instant, as the instant at which clocks in UTC show the same. */
  clockAt(time: number): number;
  /** The reverse. A time that the clocks skip is moved on, and one that they repeat is its first. */
  instantOf(clock: number): number;
  /** Like `EST`, or `+04` where there is none. */
  abbreviationAt(time: number): string;
}

const MINUTE_MS = 60_000;

/** The zone of an IANA name, in any case. */
export function timeZone(name: string): TimeZone | undefined {
  const rules = moment.tz.zone(name);
  if (!rules) return undefined;
  return {
    name: rules.name,
    clockAt: (time) => time - rules.utcOffset(time) * MINUTE_MS,
    instantOf: (clock) => clock + rules.parse(clock) * MINUTE_MS,
    abbreviationAt: (time) => rules.abbr(time),
  };
}
