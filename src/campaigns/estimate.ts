import { setImmediate as yieldTurn } from 'node:timers/promises';
import { nextWindow, type WeeklyHours, type Window } from '../permission/hours';

/** Contacts who share their calling hours, and when those are open in their first week. */
export interface Group {
  contacts: number;
  windows: Window[];
}

const WEEK_MS = 7 * 86_400_000;
const MOST_WEEKS = 520;

export async function groupsFor(
  hours: WeeklyHours | 'any',
  counts: { zones: string; contacts: number }[],
  from: number,
): Promise<Group[]> {
  const groups: Group[] = [];
  for (const { zones, contacts } of counts) {
    const windows: Window[] = [];
    let window = nextWindow(hours, zones, from);
    const until = (window?.opensAt ?? 0) + WEEK_MS;
    while (window && window.opensAt < until) {
      windows.push({ opensAt: window.opensAt, closesAt: Math.min(window.closesAt, until) });
      window = window.closesAt < until ? nextWindow(hours, zones, window.closesAt) : undefined;
    }
    if (windows.length > 0) groups.push({ contacts, windows });
    // Zone arithmetic is slow, and calls are running.
    await yieldTurn();
  }
  return groups;
}

/** When everyone has been dialed once, at this many dials a millisecond. Later weeks are taken to be like the first. */
export function lastDialAt(groups: Group[], perMs: number): number {
  const left = groups.map(({ contacts, windows }) => ({ contacts, windows, next: 0 }));
  const windowOf = ({ windows, next }: (typeof left)[number]): Window => {
    const { opensAt, closesAt } = windows[next % windows.length] as Window;
    const shift = Math.floor(next / windows.length) * WEEK_MS;
    return { opensAt: opensAt + shift, closesAt: closesAt + shift };
  };
  let time = Math.min(...left.map((group) => windowOf(group).opensAt));
  const horizon = time + MOST_WEEKS * WEEK_MS;
  for (let waiting = left; time < horizon; waiting = waiting.filter(({ contacts }) => contacts > 1e-6)) {
    if (waiting.length === 0) return time;
    for (const group of waiting) while (windowOf(group).closesAt <= time) group.next++;
    const open = waiting.filter((group) => windowOf(group).opensAt <= time);
    const changesAt = Math.min(
      ...waiting.map(windowOf).map(({ opensAt, closesAt }) => (opensAt > time ? opensAt : closesAt)),
    );
    const due = open.reduce((sum, { contacts }) => sum + contacts, 0);
    const share = Math.min(1, ((changesAt - time) * perMs) / due);
    for (const group of open) group.contacts *= 1 - share;
    time = share === 1 && open.length === waiting.length ? time + due / perMs : changesAt;
  }
  return time;
}

/** The fewest channels, up to `most`, with which `fits` holds. */
export function fewestChannels(most: number, fits: (channels: number) => boolean): number | undefined {
  if (!fits(most)) return undefined;
  let [tooFew, enough] = [0, most];
  while (enough - tooFew > 1) {
    const middle = Math.floor((tooFew + enough) / 2);
    if (fits(middle)) enough = middle;
    else tooFew = middle;
  }
  return enough;
}
