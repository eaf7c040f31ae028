// Installs what is missing, then builds. It imports nothing from node_modules until they are there.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, statSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// As npm's own `prepare` step, this follows an install, and the lock file may be the newer for that very reason.
const stale =
  process.env.npm_lifecycle_event !== 'prepare' &&
  changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json');

if (stale || !existsSync('node_modules/esbuild')) {
  console.error('Installing packages...');
  // A global install from git, or `npm pack --dry-run`, hands its own flags down to this one.
  const here = ['--global=false', '--location=project', '--dry-run=false', `--prefix=${process.cwd()}`];
  execFileSync('npm', ['ci', '--include=dev', '--ignore-scripts', ...here], { stdio: ['ignore', 2, 2] });
}
await import('./build.mjs');

// For a global install from git, npm builds in a temporary clone, and by mistake links that clone where the package is
// about to go. The link would dangle. package.json bundles one small dependency for the same reason: it makes npm wait
// for this build before it unpacks the others there.
if (process.env.npm_config_global === 'true' && process.env._PACOTE_NO_PREPARE_) {
  const target = join(process.env.npm_config_global_prefix, 'lib', 'node_modules', 'ringtrue');
  if (existsSync(target) && realpathSync(target) === process.cwd()) {
    unlinkSync(target);
    mkdirSync(target);
  }
}
