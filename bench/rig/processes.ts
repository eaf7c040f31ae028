import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import pidusage from 'pidusage';
import type { Keep } from '../../src/platform/cleanup';
import { pause, type Stoppable } from '../../src/platform/loop';
import { packagePath } from '../../src/platform/paths';
import type { Environment } from '../../src/platform/settings';
import { sum } from '../figures';

export const CLI = packagePath('dist/src/cli/main.js');

export interface Child extends Stoppable {
  pid: number;
  process: ChildProcess;
  /** Throws with the end of its log if it has exited. */
  assertAlive(): void;
}

export function temporaryHome(keep: Keep): string {
  const home = mkdtempSync(join(tmpdir(), 'ringtrue-bench-'));
  keep({ stop: async () => rmSync(home, { recursive: true, force: true }) });
  return home;
}

/** Compiles a file of bench/ that runs as a process of its own. */
export function compiled(entry: string): string {
  const outfile = packagePath('dist/tools/bench', `${entry.replaceAll('/', '-')}.js`);
  const entryPoints = [packagePath('bench', `${entry}.ts`)];
  buildSync({ entryPoints, outfile, bundle: true, packages: 'external', platform: 'node' });
  return outfile;
}

/** None of the user's own settings: they may name a real carrier or database. */
export const isolated = (home: string, env: Environment): Environment => ({
  PATH: process.env.PATH,
  HOME: process.env.HOME,
  RINGTRUE_HOME: home,
  ...env,
});

export function startNode(
  home: string,
  name: string,
  args: string[],
  env: Environment,
  { ipc = false, stopWith = 'SIGKILL' }: { ipc?: boolean; stopWith?: NodeJS.Signals } = {},
): Child {
  const logFile = join(home, `${name}.log`);
  const log = openSync(logFile, 'w');
  const child = spawn(process.execPath, args, {
    cwd: home,
    env: isolated(home, env),
    stdio: ['ignore', log, log, ipc ? 'ipc' : 'ignore'],
  });
  closeSync(log);
  const exited = once(child, 'exit');
  if (child.pid === undefined) throw new Error(`${name} could not be started`);
  return {
    pid: child.pid,
    process: child,
    assertAlive() {
      if (child.exitCode !== null || child.signalCode !== null)
        throw new Error(`${name} exited:\n${readFileSync(logFile, 'utf8').slice(-2000)}`);
    },
    async stop() {
      child.kill(stopWith);
      await exited;
    },
  };
}

export async function waitFor(
  what: string,
  check: () => Promise<boolean>,
  secs = 120,
  everyMs = 200,
): Promise<void> {
  for (const deadline = Date.now() + secs * 1000; !(await check()); await pause(everyMs))
    if (Date.now() > deadline) throw new Error(`Waited ${secs} s for ${what}.`);
}

export function untilReady(child: Child, url: string): Promise<void> {
  const answers = (): Promise<boolean> => {
    child.assertAlive();
    return fetch(url).then(
      ({ ok }) => ok,
      () => false,
    );
  };
  return waitFor(url, answers, 60, 50);
}

/** The resident memory of these processes. */
export async function megabytesOf(pids: number[]): Promise<number> {
  const each = Object.values(await pidusage(pids));
  pidusage.clear();
  return sum(each.map(({ memory }) => memory / 2 ** 20));
}
