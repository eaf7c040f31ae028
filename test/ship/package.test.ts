import { readFileSync } from 'node:fs';
import { minVersion, satisfies } from 'semver';
import { packagePath } from '../../src/platform/paths';
import { SETTING_NAMES } from '../../src/platform/settings';

const read = (path) => readFileSync(packagePath(path), 'utf8');

test('docs/settings.md has a row for every setting, and for none that is gone', () => {
  const documented = [...read('docs/settings.md').matchAll(/^\| `(\w+)`/gm)].map(([, name]) => name);
  // Temporal's library and Node read these themselves.
  const own = documented.filter((name) => !/^(TEMPORAL_(?!ADDRESS)|NODE_)/.test(name));
  expect(own.sort()).toEqual(SETTING_NAMES.toSorted());
});

test('the lock file names no registry', () => {
  expect(read('package-lock.json')).not.toContain('"resolved"');
});

test('every locked package supports the oldest Node that Ringtrue does', () => {
  const { packages } = JSON.parse(read('package-lock.json'));
  const oldest = minVersion(packages[''].engines.node);
  const unsupported = Object.keys(packages).filter(
    (path) => !satisfies(oldest, packages[path].engines?.node ?? '*'),
  );
  expect(unsupported).toEqual([]);
});
