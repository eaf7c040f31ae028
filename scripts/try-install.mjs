// Installs the last commit as a user would, from a packed file and from a git URL, and runs a simulated campaign with each.
// It needs the npm registry and takes minutes: node scripts/try-install.mjs [OTHER_NODE ...]
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const scratch = mkdtempSync(join(tmpdir(), 'ringtrue-install-'));
const source = join(scratch, 'source');
const nodes = [process.execPath, ...process.argv.slice(2)];
const clean = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_|RINGTRUE_|TELNYX_)/.test(name) || name === 'npm_config_registry',
  ),
);

function run(command, args, cwd, env = {}) {
  return execFileSync(command, args, { cwd, env: { ...clean, ...env }, encoding: 'utf8', stdio: 'pipe' });
}

function install(name, spec) {
  const prefix = join(scratch, name);
  run('npm', ['install', '--global', '--prefix', prefix, spec], scratch);
  const root = join(prefix, 'lib', 'node_modules', 'ringtrue');
  for (const path of ['dist/workflow-bundle.js', 'dist/console/index.html', 'migrations', 'LICENSE'])
    assert.ok(existsSync(join(root, path)), `${name}: ${path} is missing`);
  assert.ok(!existsSync(join(root, 'node_modules', 'jest')), `${name}: dev dependencies were installed`);
  return join(prefix, 'bin', 'ringtrue');
}

function use(name, bin, node) {
  const version = run(node, ['--version']).trim();
  const folder = join(scratch, `${name}-${version}`);
  mkdirSync(folder);
  const env = { RINGTRUE_HOME: join(folder, 'home'), RINGTRUE_API_PORT: '0' };
  run(node, [bin, 'init'], folder, env);
  const report = run(node, [bin, 'run', 'campaign.yaml', '--simulate'], folder, env);
  assert.match(report, /finished/);
  console.log(`From ${name}, on Node ${version}: init and a simulated run work.`);
}

try {
  run('git', ['clone', '--quiet', '.', source]);
  run('npm', ['pack', '--pack-destination', scratch], source);
  const packed = join(
    scratch,
    readdirSync(scratch).find((name) => name.endsWith('.tgz')),
  );
  const fromPack = install('pack', packed);
  for (const node of nodes) use('pack', fromPack, node);
  use('git', install('git', `git+${pathToFileURL(source)}`), process.execPath);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
