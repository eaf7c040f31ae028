import { join } from 'node:path';
import { allFinished } from '../platform/errors';
import { pause } from '../platform/loop';
import { claimHome, ownerOf } from './home';
import { endProcess, runningPid } from './processes';
import { SERVICE_NAMES } from './services';

/** Stops the Ringtrue of a home as Ctrl-C would, and any service that a killed one left behind. Says whether anything ran. */
export async function bringDown(home: string, say: (message: string) => void): Promise<boolean> {
  const owner = ownerOf(home);
  if (owner) {
    say(`Stopping Ringtrue on ${home}. It first lets live calls end; run this again to stop it at once.`);
    process.kill(owner, 'SIGTERM');
    while (ownerOf(home) === owner) await pause(100);
  }
  const pidFileOf = (name: string): string => join(home, `${name}.pid`);
  const left = SERVICE_NAMES.filter((name) => runningPid(pidFileOf(name)));
  if (left.length === 0) return owner !== undefined;
  const claim = claimHome(home);
  say(`Stopping what was left running on ${home}: ${left.join(', ')}.`);
  await allFinished(left.map(pidFileOf).map(endProcess)).finally(claim.stop);
  return true;
}
