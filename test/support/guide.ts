import { execFile } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { parse } from 'csv-parse/sync';
import { packagePath } from '../../src/platform/paths';
import { folderWith } from './cli';

const LAUNCHER = `#!/bin/sh\nexec '${process.execPath}' '${packagePath('dist/src/cli/main.js')}' "$@"\n`;

const squeezed = (text) => text.replace(/ +/g, ' ');

/**
 * Follows a guide as its reader would, in a scratch folder. In its `console` blocks, a line that begins with "$ " is a
 * command. The lines below it must be in the command's output, where "..." stands for anything. Words such as ID are
 * replaced by what `values` holds for them, and ID is filled in by the first campaign that is started.
 */
export function followGuide(name: string, rig?, env = {}) {
  const folder = folderWith();
  const bin = folderWith({ ringtrue: LAUNCHER });
  chmodSync(join(bin, 'ringtrue'), 0o755);
  const page = readFileSync(packagePath('docs/guides', name), 'utf8');
  const blocks = (kind) =>
    [...page.matchAll(new RegExp(`\`\`\`${kind}\n(.*?)\`\`\``, 'gs'))].map(([, block]) => block);
  const { PATH, HOME, XDG_CACHE_HOME } = process.env;
  const options = {
    cwd: folder,
    env: {
      PATH: `${bin}:${PATH}`,
      HOME,
      XDG_CACHE_HOME,
      RINGTRUE_HOME: join(folder, 'home'),
      ...(rig && { RINGTRUE_URL: rig.endpoint.url, RINGTRUE_API_KEY: rig.endpoint.key }),
      ...env,
    },
  };
  const values: Record<string, string> = {};
  /** The commands that have not been run yet. */
  const left = blocks('console').flatMap((block) => block.split(/^\$ /m).slice(1));

  async function run(step) {
    const [command, ...shown] = step
      .replace(/\b[A-Z_]{2,}\b/g, (word) => values[word] ?? word)
      .replaceAll('\\\n', '')
      .trim()
      .split('\n');
    const { stdout, stderr } = await promisify(execFile)('sh', ['-c', command], options);
    for (const piece of shown.flatMap((line) => line.split('...')))
      expect(squeezed(stderr + stdout)).toContain(squeezed(piece).trim());
    values.ID ??= /Started campaign (\w+)/.exec(stderr)?.[1];
    return stderr + stdout;
  }

  return {
    folder,
    values,
    left,
    page,
    blocks,
    csv: (file) => parse(readFileSync(join(folder, file)), { columns: true, bom: true }),
    /** Runs the next commands, one after another, and gives what they printed. */
    async next(count = 1) {
      let printed = '';
      for (const step of left.splice(0, count)) printed += await run(step);
      return printed;
    },
  };
}
