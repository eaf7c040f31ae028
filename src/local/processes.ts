import { type ChildProcess, execFileSync, spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { Refusal } from '../platform/errors';
import { pause } from '../platform/loop';

const START_MS = 60_000;
const STOP_MS = 15_000;
const POLL_MS = 25;

/** When a process began, which tells it from a later one with the same id. Undefined if it is not running. */
function birthOf(pid: number): string | undefined {
  try {
    if (process.platform !== 'linux')
      return execFileSync('ps', ['-o', 'lstart=', '-p', String(pid)], { encoding: 'utf8' }).trim();
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ');
    return fields[0] === 'Z'
      ? undefined
      : `${readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()}/${fields[19]}`;
  } catch {
    return undefined;
  }
}

export function writePidFile(path: string, pid: number, flag = 'w'): void {
  writeFileSync(path, `${pid} ${birthOf(pid)}`, { flag });
}

/** The process that a pid file names, if that very process is still running. */
export function runningPid(path: string): number | undefined {
  const [, pid, birth] = /^(\d+) (.+)$/.exec(existsSync(path) ? readFileSync(path, 'utf8') : '') ?? [];
  return pid && birthOf(Number(pid)) === birth ? Number(pid) : undefined;
}

/** Ends the process of a pid file: ours, or one that a killed Ringtrue left behind. */
export async function endProcess(pidFile: string): Promise<void> {
  for (const signal of ['SIGINT', 'SIGKILL'] as const) {
    const pid = runningPid(pidFile);
    // One that is suspended would not hear the first.
    if (pid) for (const sent of ['SIGCONT', signal]) process.kill(pid, sent);
    for (const deadline = Date.now() + STOP_MS; runningPid(pidFile) && Date.now() < deadline;)
      await pause(POLL_MS);
  }
  rmSync(pidFile, { force: true });
}

/** A killed process that nobody has reaped yet still looks alive to the server that finds its lock. */
function removeIfOwnerIsDead(lockFile: string): void {
  if (existsSync(lockFile) && !birthOf(parseInt(readFileSync(lockFile, 'utf8')))) rmSync(lockFile);
}

export async function isFree(port: number): Promise<boolean> {
  const server = createServer().listen(port, '127.0.0.1');
  return once(server, 'listening').then(
    () => once(server.close(), 'close').then(() => true),
    () => false,
  );
}

export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

export interface Daemon {
  name: string;
  /** Where its pid file and its log go. */
  folder: string;
  command: string;
  args: string[];
  input?: string;
  options?: SpawnOptions;
  /** Descriptors to hand over, from 3 on. */
  descriptors?: number[];
  /** Its own lock file, which begins with its process id. */
  lockFile?: string;
  /** Resolves if it serves requests. */
  probe(): Promise<unknown>;
}

export interface Service {
  /** Starts it, again if it was stopped or killed, at the same address. */
  start(): Promise<void>;
  stop(): Promise<void>;
  pid(): number | undefined;
}

export function serviceOf(daemon: Daemon): Service {
  const pidFile = join(daemon.folder, `${daemon.name}.pid`);
  const logFile = join(daemon.folder, `${daemon.name}.log`);
  return {
    async start() {
      await endProcess(pidFile);
      if (daemon.lockFile) removeIfOwnerIsDead(daemon.lockFile);
      // It says why the last run ended.
      if (existsSync(logFile)) renameSync(logFile, join(daemon.folder, `${daemon.name}.previous.log`));
      const log = openSync(logFile, 'w');
      // In a group of its own, so that Ctrl-C reaches us alone and the services outlive the last calls.
      const child = spawn(daemon.command, daemon.args, {
        ...daemon.options,
        detached: true,
        stdio: ['pipe', log, log, ...(daemon.descriptors ?? [])],
      });
      closeSync(log);
      await once(child, 'spawn');
      writePidFile(pidFile, child.pid as number);
      child.stdin?.on('error', () => undefined).end(daemon.input);
      await untilReady(daemon, child, logFile);
    },
    stop: () => endProcess(pidFile),
    pid: () => runningPid(pidFile),
  };
}

async function untilReady({ name, probe }: Daemon, child: ChildProcess, logFile: string): Promise<void> {
  const deadline = Date.now() + START_MS;
  while (child.exitCode === null && child.signalCode === null && Date.now() < deadline) {
    if (
      await probe().then(
        () => true,
        () => false,
      )
    )
      return;
    await pause(POLL_MS * 2);
  }
  const lastLines = readFileSync(logFile, 'utf8').trim().split('\n').slice(-5).join('\n');
  throw new Refusal(`The local ${name} did not start. The end of ${logFile}:\n${lastLines}`, 'unavailable');
}
