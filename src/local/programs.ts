import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { Refusal } from '../platform/errors';

export interface Program {
  /** The commands that must all be there, in one folder. The first is asked for its version. */
  commands: [string, ...string[]];
  supports(major: number, minor: number): boolean;
  /** What to install from conda-forge when no supported copy is found. */
  condaPackage: string;
  /** The user who must be able to run it, if not us. */
  user?: { uid: number; gid: number } | undefined;
}

const INSTALLERS = ['micromamba', 'mamba', 'conda'];

export const isRoot = (): boolean => process.getuid?.() === 0;

/** Root's home is closed to the user that Postgres runs as, so root's programs go elsewhere. */
function programsFolder(): string {
  return isRoot()
    ? '/var/cache/ringtrue'
    : join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'ringtrue');
}

function onPath(command: string): string[] {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, command))
    .filter(existsSync);
}

async function isUsable(folder: string, { commands, supports, user }: Program): Promise<boolean> {
  if (!commands.every((command) => existsSync(join(folder, command)))) return false;
  const asked = (async () =>
    promisify(execFile)(join(folder, commands[0]), ['--version'], { ...user, cwd: '/' }))();
  const [, major, minor] =
    /(\d+)\.(\d+)/.exec(
      await asked.then(
        ({ stdout }) => stdout,
        () => '',
      ),
    ) ?? [];
  return major !== undefined && supports(Number(major), Number(minor));
}

let installing: Promise<unknown> = Promise.resolve();

/** The folder that holds a supported copy of the program, which is installed if there is none. */
export async function locate(program: Program, say: (message: string) => void): Promise<string> {
  for (const path of onPath(program.commands[0])) {
    for (const folder of [dirname(path), dirname(realpathSync(path))]) {
      if (await isUsable(folder, program)) return folder;
    }
  }
  const prefix = join(programsFolder(), program.condaPackage.replace('=', '-'));
  const complete = join(prefix, '.complete');
  if (!existsSync(complete)) {
    // One at a time: they share a package cache.
    await (installing = installing
      .catch(() => undefined)
      .then(() => install(program.condaPackage, prefix, say)));
    writeFileSync(complete, '');
  }
  return join(prefix, 'bin');
}

async function install(condaPackage: string, prefix: string, say: (message: string) => void): Promise<void> {
  const [installer] = INSTALLERS.flatMap(onPath);
  if (!installer) throw new Refusal(missingInstaller(condaPackage, process.platform), 'unavailable');
  say(`Installing ${condaPackage} from conda-forge into ${prefix}. This happens once.`);
  rmSync(prefix, { recursive: true, force: true });
  mkdirSync(dirname(prefix), { recursive: true });
  const args = [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    prefix,
    '--override-channels',
    '--channel',
    'conda-forge',
    condaPackage,
  ];
  const [code] = await once(spawn(installer, args, { stdio: ['ignore', 2, 2] }), 'exit');
  if (code !== 0)
    throw new Refusal(
      `Could not install ${condaPackage}. The command was: ${installer} ${args.join(' ')}`,
      'unavailable',
    );
}

function missingInstaller(condaPackage: string, platform: NodeJS.Platform): string {
  const script = '"${SHELL}" <(curl -L micro.mamba.pm/install.sh)';
  const line =
    platform === 'darwin'
      ? 'Install micromamba, and run this again:\n  brew install micromamba'
      : platform === 'win32'
        ? `Local services need WSL. Run:\n  wsl --install\nand inside it:\n  ${script}`
        : `Install micromamba (Linux and WSL alike), and run this again:\n  ${script}`;
  return `No supported ${condaPackage.split('=')[0]} is on PATH, and no micromamba, mamba or conda to install it with.\n${line}`;
}
