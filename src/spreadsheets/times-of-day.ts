const HALF = '([ap])(?:\\.? ?m\\.?)?(?!\\p{L})';
const CLOCK = `\\d\\d?(?::\\d\\d(?::\\d\\d(?:[.,]\\d+)?)?|h(?:\\d\\d)?)(?: ?${HALF})?|\\d\\d?(?:\\.\\d\\d)? ?${HALF}|noon`;
/** These could be part of a date, and so are a time only after a whole one. */
const BARE_CLOCK = '\\d\\d?(?:\\.\\d\\d){1,2}|\\d{4}(?:\\d\\d)?';
const UNIT = '(?: ?(?:uhr|hrs?|h)\\.?(?!\\p{L}))?';
const ZONE = '(?: ?\\(?(?<zone>(?:utc|gmt)? ?[+-]\\d\\d?(?::?\\d\\d)?|[\\p{L}/_ ]+)\\)?)?';
/** The end of a span such as 9:00-9:30. After a T, seconds or a date like 2027-03-01, -05:00 is an offset from UTC. */
const SPAN_END = `(?<=(?<![T:\\d]|\\d{4}-\\d\\d-\\d\\d )\\d\\d?:\\d\\d(?: ?[ap]m)?) ?[–-] ?(?<end>${CLOCK})`;

const FORMS = [
  `^(?<date>.*?)(?:(?<![\\d:.])|(?<=\\d)T|(?<=\\p{L}\\d{4}):)(?<time>${CLOCK})(?:${SPAN_END})?${UNIT}${ZONE}$`,
  `^(?<date>\\d{8}|.*\\d+[./-]\\w+[./-]\\d+[ ,T]+|.*\\p{L} \\d{4}\\D+)[T ]?(?<time>${BARE_CLOCK})${UNIT}${ZONE}$`,
  `^(?<time>${CLOCK})${UNIT}[ ,]+(?<date>.+)$`,
].map((form) => new RegExp(form, 'iu'));
const LONE = new RegExp(`^(?<date>)(?<time>${CLOCK})${UNIT}$`, 'iu');

/** Parts a text into its date, its time of day if it has one, and the zone that follows that. */
export function splitTimeOfDay(text: string): { date: string; time?: string; zone?: string } {
  const found = FORMS.map((form) => form.exec(text)?.groups).find((groups) => groups?.date);
  const { date = text, time, zone, end = '' } = LONE.exec(text)?.groups ?? found ?? {};
  // In 2:00-2:30 PM, the half of the day is said once.
  const half =
    /[ap]/i.test(time ?? '') || parseInt(time ?? '') % 12 > parseInt(end) % 12
      ? ''
      : (/[ap]/i.exec(end)?.[0] ?? '');
  return { date: date.trim(), time: time && time + half, zone: zone?.trim() };
}

/** In milliseconds since midnight. With `twelveHours`, a time such as 2:30 may be one of the afternoon. */
export function readTimeOfDay(time: string, twelveHours: boolean): number | { refusal: string } {
  const [hour = '12', minute = '0', second = '0'] = time.match(/\d\d?/g) ?? [];
  const half = /[ap]/i.exec(time)?.[0].toLowerCase();
  const [hours, minutes, seconds] = [hour, minute, second].map(Number) as [number, number, number];
  if (hours > 23 || minutes > 59 || seconds > 59 || (half === 'a' && hours > 12))
    return { refusal: 'has a time of day that does not exist' };
  if (!half && twelveHours && /^[1-6]$/.test(hour))
    return {
      refusal: 'could be in the morning or the afternoon; add AM or PM, or write it like 05:30 or 17:30',
    };
  return (((half ? (hours % 12) + (half === 'p' ? 12 : 0) : hours) * 60 + minutes) * 60 + seconds) * 1000;
}
