import { readFileSync } from 'node:fs';
import { packagePath } from '../platform/paths';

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
  try {
    return new Intl.DateTimeFormat('en', { timeZone: name.replaceAll(' ', '_') }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}
