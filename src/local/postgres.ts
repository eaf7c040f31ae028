import { execFileSync, spawnSync, type SpawnOptions } from 'node:child_process';
import {
  chownSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { Client } from 'pg';
import { Refusal } from '../platform/errors';
import { randomSecret } from '../platform/ids';
import { runningPid, type Service, serviceOf } from './processes';
import { isRoot, locate } from './programs';

const OLDEST_MAJOR = 14;
const PINNED = { major: 17, condaPackage: 'postgresql=17.10' };

const condaPackageOf = (major: number): string =>
  major === PINNED.major ? PINNED.condaPackage : `postgresql=${major}`;

/** The folder of the client programs for a server. Older ones refuse it, and newer ones write what it cannot read. */
export function locateDumpTools(serverMajor: number, say: (message: string) => void): Promise<string> {
  return locate(
    {
      commands: ['pg_dump', 'pg_restore'],
      supports: (major) => major === serverMajor,
      condaPackage: condaPackageOf(serverMajor),
    },
    say,
  );
}

/** Postgres refuses to run as root. */
function unprivilegedUser(): { uid: number; gid: number } | undefined {
  if (!isRoot()) return undefined;
  const name = ['postgres', '_postgres'].find((user) => spawnSync('id', [user]).status === 0) ?? 'nobody';
  const id = (flag: string): number => Number(execFileSync('id', [flag, name], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

/** The folder of the Postgres programs for this home. Data can only be opened by the major version that made it. */
function locatePostgres(home: string, say: (message: string) => void): Promise<string> {
  const versionFile = join(home, 'postgres', 'data', 'PG_VERSION');
  const stored = existsSync(versionFile) ? Number(readFileSync(versionFile, 'utf8')) : undefined;
  return locate(
    {
      commands: ['postgres', 'initdb'],
      supports: (major) => (stored ? major === stored : major >= OLDEST_MAJOR),
      condaPackage: condaPackageOf(stored ?? PINNED.major),
      user: unprivilegedUser(),
    },
    say,
  );
}

const urlOf = (home: string, port: number): string =>
  `postgres://ringtrue:${readFileSync(join(home, 'postgres', 'password'), 'utf8')}@127.0.0.1:${port}/postgres`;

export const hasLocalDatabase = (home: string): boolean => existsSync(join(home, 'postgres', 'data'));

/** The address of this home's Postgres, if it is running. */
export function runningPostgresUrl(home: string): string | undefined {
  if (!runningPid(join(home, 'postgres.pid'))) return undefined;
  const [, , , port] = readFileSync(join(home, 'postgres', 'data', 'postmaster.pid'), 'utf8').split('\n');
  return urlOf(home, Number(port));
}

export async function localPostgres(
  home: string,
  port: number,
  say: (message: string) => void,
): Promise<Service & { url: string }> {
  const bin = await locatePostgres(home, say);
  const user = unprivilegedUser();
  const folder = join(home, 'postgres');
  const passwordFile = join(folder, 'password');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (!existsSync(passwordFile)) writeFileSync(passwordFile, randomSecret(), { mode: 0o600 });
  if (user) for (const path of [folder, passwordFile]) chownSync(path, user.uid, user.gid);

  // That user may not pass through root's home, so it is handed the folder already open.
  const descriptors = user && process.platform === 'linux' ? [openSync(folder, 'r')] : [];
  const seenAs = descriptors.length > 0 ? '/proc/self/fd/3' : folder;
  const options: SpawnOptions = { ...user, cwd: '/', env: { PATH: process.env.PATH, LC_ALL: 'C' } };

  if (!hasLocalDatabase(home)) {
    // Made under another name, so that an interrupted first start leaves no half-made cluster.
    rmSync(join(folder, 'new'), { recursive: true, force: true });
    const args = [
      '-D',
      `${seenAs}/new`,
      '-U',
      'ringtrue',
      `--pwfile=${seenAs}/password`,
      '-A',
      'scram-sha-256',
      '-E',
      'UTF8',
      '--locale=C',
    ];
    const made = spawnSync(join(bin, 'initdb'), args, {
      ...options,
      stdio: ['ignore', 'ignore', 'pipe', ...descriptors],
    });
    if (made.status !== 0)
      throw new Refusal(
        `Could not create a database in ${folder}: ${made.error?.message ?? made.stderr}`,
        'unavailable',
      );
    renameSync(join(folder, 'new'), join(folder, 'data'));
  }

  const url = urlOf(home, port);
  const config = [
    'listen_addresses=127.0.0.1',
    'unix_socket_directories=',
    'max_connections=200',
    'shared_buffers=256MB',
    'max_wal_size=2GB',
    'jit=off',
  ];
  const service = serviceOf({
    name: 'postgres',
    folder: home,
    command: join(bin, 'postgres'),
    args: ['-D', `${seenAs}/data`, '-p', String(port), ...config.flatMap((setting) => ['-c', setting])],
    options,
    descriptors,
    lockFile: join(folder, 'data', 'postmaster.pid'),
    async probe() {
      const client = new Client(url).on('error', () => undefined);
      await client.connect().finally(() => client.end());
    },
  });
  return { ...service, url };
}
