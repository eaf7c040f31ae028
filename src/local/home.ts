import { chmodSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorMessage, Refusal } from '../platform/errors';
import type { Stoppable } from '../platform/loop';
import { runningPid, writePidFile } from './processes';

const STICKY = 0o1000;

const pidFileOf = (home: string): string => join(home, 'ringtrue.pid');

/** The process id of the Ringtrue that is running on this home. */
export const ownerOf = (home: string): number | undefined => runningPid(pidFileOf(home));

function makePrivate(home: string): void {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  // Closing a folder such as /tmp would break the machine for everyone else.
  if (statSync(home).mode & STICKY || dirname(home) === home) throw new Error('all users share that folder');
  chmodSync(home, 0o700);
}

/** One Ringtrue to a home, or each would take the other's services for leftovers. */
export function claimHome(home: string): Stoppable {
  const owner = ownerOf(home);
  if (owner)
    throw new Refusal(
      `Ringtrue is already running on ${home} (process ${owner}). Stop it with "ringtrue down", or set another RINGTRUE_HOME.`,
      'conflict',
    );
  const pidFile = pidFileOf(home);
  try {
    makePrivate(home);
    rmSync(pidFile, { force: true });
    writePidFile(pidFile, process.pid, 'wx');
  } catch (error) {
    throw new Refusal(
      `Cannot use ${home} for local data: ${errorMessage(error)}. Set another RINGTRUE_HOME.`,
    );
  }
  return { stop: async () => rmSync(pidFile, { force: true }) };
}
