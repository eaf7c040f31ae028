import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '../../src/platform/paths';
import { until } from './wait';

const folders: string[] = [];
afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** A scratch folder with these files in it. */
export function folderWith(files: Record<string, string | Buffer> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'ringtrue-files-'));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

/** Starts the built `ringtrue` as a process of its own, with only these settings. `root` is another build's folder. */
export function startCli(args: string[], env = {}, cwd = folderWith(), root = packagePath()) {
  const { PATH, HOME, XDG_CACHE_HOME } = process.env;
  const child = spawn(process.execPath, [join(root, 'dist/src/cli/main.js'), ...args], {
    cwd,
    env: { PATH, HOME, XDG_CACHE_HOME, RINGTRUE_HOME: join(cwd, 'home'), ...env },
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const exited = once(child, 'close').then(([code]) => ({ code, ...output }));
  const said = (pattern: RegExp) =>
    until(() => pattern.exec(output.stderr), `${pattern}`).catch((error) =>
      Promise.reject(new Error(`${error.message} in:\n${output.stderr}`)),
    );
  return { child, output, exited, said };
}

export const cli = (...start: Parameters<typeof startCli>) => startCli(...start).exited;
