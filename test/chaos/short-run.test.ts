import { runChaos } from './run';

test('a short seeded chaos run breaks no promise', async () => {
  const only = [
    'every hangup lost',
    'API errors',
    'worker killed',
    'Redis flushed',
    'Temporal restarted empty',
  ];
  const { breaches, struck, calls, repairs } = await runChaos({ seed: 1, contacts: 260, only });
  expect(breaches).toEqual([]);
  expect(struck.length).toBeGreaterThanOrEqual(4);
  expect(calls).toBeGreaterThan(260);
  expect(repairs.lost_event).toBeGreaterThan(100);
}, 400_000);
