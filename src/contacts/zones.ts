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

/** Every time zone that an E.164 number may be in, separated by spaces. Empty if that is not known. */
export function zonesOf(phone: string): string {
  zonesByPrefix ??= loadZones();
  for (let digits = 9; digits > 0; digits--) {
    const zones = zonesByPrefix.get(phone.slice(1, 1 + digits));
    if (zones) return zones;
  }
  return '';
}
