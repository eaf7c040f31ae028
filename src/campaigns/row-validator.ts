import { namesZone } from '../spreadsheets/columns';
import { type FileUse, fileUseOf } from '../spreadsheets/file-use';
import type { Layout } from '../spreadsheets/list';
import type { TableRow } from '../spreadsheets/rows';
import { type Refused, Screen } from '../spreadsheets/screen';
import { everydayZones, zoneNamed, zonesOf } from '../spreadsheets/zones';
import { Refusal } from '../platform/errors';
import { type Definition, hoursOf } from './definition';
import { countriesOf } from './numbers';
import { countryRefusal } from '../permission/dialable';
import { nextWindow } from '../permission/hours';
import { memoized } from '../platform/memoized';
import { lackingValue, placeholdersOf, scriptProblem, valuesOf } from '../conversation/scripting';
import { columnKey } from '../conversation/template';

export type Verdict = Refused | { phone: string; zones: string; outcome?: undefined; reason?: undefined };

export interface RowValidator {
  verdictOn(row: TableRow): Verdict;
  /** The columns whose values are spoken. */
  spoken: number[];
  fileUse: FileUse;
  fingerprint(): string;
}

/** Decides which rows of a list a campaign can call, as far as the campaign itself says. */
export function rowValidatorFor(definition: Definition, layout: Layout): RowValidator {
  const used = placeholdersOf(definition).map((placeholder) => ({
    ...placeholder,
    index: columnIndex(layout.columns, placeholder.name),
  }));
  const spoken = [...new Set(used.toSorted((a, b) => (a.name < b.name ? -1 : 1)).map(({ index }) => index))];
  const screen = new Screen(
    layout,
    definition.country,
    spoken.filter((index) => index !== layout.phoneIndex),
  );
  const countries = countriesOf(definition);
  const place = placer(definition, layout.columns);

  function verdictOn(row: TableRow): Verdict {
    const screened = screen.verdictOn(row);
    if (screened.outcome) return screened;
    const { phone, country } = screened;
    const refuse = (reason: string): Refused => ({ phone, outcome: 'suppressed', reason });
    const abroad = countryRefusal(country, countries);
    if (abroad) return refuse(abroad);
    const mayLack = used.some(({ index, hasDefault }) => !row.cells[index] && !hasDefault);
    const empty = mayLack && lackingValue(definition, valuesOf(layout.columns, row.cells));
    if (empty) return refuse(`the message needs a value for "${empty}"`);
    const problem = scriptProblem(definition, layout.columns, row.cells);
    if (problem) return refuse(problem);
    const placed = place(phone, row.cells);
    return 'zones' in placed ? { phone, zones: placed.zones } : refuse(placed.refusal);
  }
  const timezone = hoursOf(definition) === 'any' ? [] : [layout.columns.findIndex(namesZone)];
  const fileUse = fileUseOf(layout, { message: spoken, timezone });
  return { verdictOn, spoken, fileUse, fingerprint: () => screen.fingerprint };
}

function columnIndex(columns: string[], name: string): number {
  const keys = columns.map(columnKey);
  const index = keys.indexOf(name);
  if (index < 0)
    throw new Refusal(`The contact file has no column "${name}". Its columns are: ${columns.join(', ')}.`);
  if (index !== keys.lastIndexOf(name))
    throw new Refusal(
      `The contact file has two columns named "${name}". Rename the one that is not to be spoken.`,
    );
  return index;
}

const MAX_ZONE_CHARS = 80;

type Placing = { zones: string } | { refusal: string };

/** Gives the zones in which calling hours must be open for a contact. */
function placer(definition: Definition, columns: string[]): (phone: string, cells: string[]) => Placing {
  const hours = hoursOf(definition);
  if (hours === 'any') return () => ({ zones: '' });
  const zoneIndex = columns.findIndex(namesZone);
  const inZones = memoized((zones: string): Placing =>
    nextWindow(hours, zones, Date.now())
      ? { zones }
      : {
          refusal:
            'calling hours are never open in every time zone that this number may be in; give it a timezone',
        },
  );
  const byName = memoized(zoneNamed);
  const byEverydayName = memoized((_both: string, name: string, own: string) => everydayZones(name, own));
  function zonesNamed(name: string, phone: string): string | undefined {
    const zone = byName(name);
    if (zone || !phone.startsWith('+1')) return zone;
    const own = zonesOf(phone);
    return byEverydayName(`${own},${name}`, name, own);
  }
  return (phone, cells) => {
    const name = cells[zoneIndex]?.slice(0, MAX_ZONE_CHARS);
    const zones = name ? zonesNamed(name, phone) : zonesOf(phone);
    return zones === undefined
      ? { refusal: 'the timezone is not a name like America/New_York' }
      : inZones(zones);
  };
}
