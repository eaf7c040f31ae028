import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { packagePath } from '../../src/platform/paths';

test('any file is read or refused by every reader, in little time and memory, without keeping the event loop', async () => {
  const { FUZZ_SEED = '1', FUZZ_RUNS = '300' } = process.env;
  const script = packagePath('test', 'spreadsheets', 'fuzz.cjs');
  const flags = ['--max-old-space-size=128', '--single-threaded'];
  const { stdout } = await promisify(execFile)(process.execPath, [...flags, script, FUZZ_SEED, FUZZ_RUNS]);
  const { read, refused, crashes, slowest, longestStall, peakMb } = JSON.parse(stdout);
  expect(crashes).toEqual([]);
  expect(Math.min(read, refused)).toBeGreaterThan(100);
  expect([slowest].filter(({ ms }) => ms > 2000)).toEqual([]);
  expect([longestStall].filter(({ ms }) => ms > 250)).toEqual([]);
  expect(peakMb).toBeLessThan(400);
});
