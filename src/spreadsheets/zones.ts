import { readFileSync } from 'node:fs';
import { packagePath } from '../platform/paths';
import { timeZone } from '../platform/time-zones';

let zonesByPrefix: Map<string, string> | undefined;

function loadZones(): Map<string, string> {
  const prefixesByZones = JSON.parse(readFileSync(packagePath('data', 'timezones.json'), 'utf8')) as Record<
    string,
    string
  >;
  return new Map(
    Object.entries(prefixesByZones).flatMap(([zones, prefixes]) =>
      prefixes.split(' ').map((prefix) => [prefix, zones]),
    ),
  );
}

const CONTIGUOUS_US = 'America/Chicago America/Denver America/Los_Angeles America/New_York';
const TOLL_FREE = /^\+18(00|33|44|55|66|77|88)/;

/** Every time zone that an E.164 number may be in, separated by spaces. Empty if that is not known. */
export function zonesOf(phone: string): string {
  zonesByPrefix ??= loadZones();
  // For +1 alone the table lists every zone from Guam to Newfoundland, which are never open together.
  const northAmerican = phone.startsWith('+1');
  for (let digits = 9; digits > (northAmerican ? 1 : 0); digits--) {
    const zones = zonesByPrefix.get(phone.slice(1, 1 + digits));
    if (zones) return zones;
  }
  if (!northAmerican) return '';
  return TOLL_FREE.test(phone) ? CONTIGUOUS_US : `America/Anchorage ${CONTIGUOUS_US} Pacific/Honolulu`;
}

/** The IANA zone of this name. Abbreviations are none: EST knows no summer time, and IST is three places. */
export function zoneNamed(name: string): string | undefined {
  if (!/^(UTC|(Af|Am|An|Ar|As|At|Au|Ca|Et|Eu|In|Pa|US)[a-z]{0,8}\/[\w/+ -]{2,30})$/i.test(name))
    return undefined;
  return timeZone(name.replaceAll(' ', '_'))?.name;
}

/** What North Americans call their zones, each with the place that most of them mean. */
const EVERYDAY_ZONES: [RegExp, string][] = [
  [/^(eastern|e[sd]?t|est5edt)$/, 'America/New_York'],
  [/^(central|c[sd]?t|cst6cdt)$/, 'America/Chicago'],
  [/^(mountain|m[sd]?t|mst7mdt)$/, 'America/Denver'],
  [/^(pacific|p[sd]?t|pst8pdt)$/, 'America/Los_Angeles'],
  [/^arizona$/, 'America/Phoenix'],
  [/^(alaskan?|ak[sd]?t)$/, 'America/Anchorage'],
  [/^(hawaii(an|aleutian)?|ha?[sd]?t)$/, 'Pacific/Honolulu'],
  [/^(atlantic|a[sd]?t)$/, 'America/Halifax'],
  [/^(newfoundland|n[sd]?t)$/, 'America/St_Johns'],
];
/** A winter in which every place still kept the standard time that it is known by. */
const NAMES_AS_OF = Date.UTC(2025, 0, 15);

/**
 * The zones that `EST`, `Eastern` or the like mean for a North American number that may be in `ownZones`. Those of its
 * own that go by the name come first, since Phoenix and Denver are both Mountain and keep different clocks.
 */
export function everydayZones(name: string, ownZones: string): string | undefined {
  const key = name
    .toLowerCase()
    .replace(/\(.*?\)|\b(us|standard|daylight|savings?|time|zone|timezone)\b|[^a-z\d]/g, '');
  const usual = EVERYDAY_ZONES.find(([pattern]) => pattern.test(key))?.[1];
  if (!usual || key === 'arizona') return usual;
  const clockIn = (zone: string): number | undefined => timeZone(zone)?.clockAt(NAMES_AS_OF);
  const own = ownZones.split(' ').filter((zone) => clockIn(zone) === clockIn(usual));
  return own.join(' ') || usual;
}
