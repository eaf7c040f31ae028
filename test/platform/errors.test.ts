import { startTogether } from '../../src/platform/cleanup';
import { allFinished, isOutage, Refusal, together } from '../../src/platform/errors';
import { createLog } from '../../src/platform/log';

const coded = (code, message = 'failed', more = {}) => Object.assign(new Error(message), { code, ...more });
const grpc = (code) => new Error('Failed to signal', { cause: coded(code, 'failed', { details: '' }) });

test.each([
  ['a refused connection', coded('ECONNREFUSED'), true],
  ['a deadlock', coded('40P01'), true],
  ['a full disk', coded('53100'), true],
  ['a transaction that Postgres timed out', coded('25P03'), true],
  ['a lost connection', new Error('Connection terminated unexpectedly'), true],
  ['an unavailable Temporal', grpc(14), true],
  ['a request past its deadline', new DOMException('late', 'TimeoutError'), true],
  ['two outages', together([coded('57P01'), grpc(4)]), true],
  ['a request that Temporal finds invalid', grpc(3), false],
  ['a broken constraint', coded('23505'), false],
  ['a missing file', coded('ENOENT'), false],
  ['a type error', new TypeError('x is not a function'), false],
  ['bad input', new Refusal('No.'), false],
  ['a bug beside an outage', together([coded('57P01'), new TypeError('bug')]), false],
  ['nothing', undefined, false],
])('%s is told to be an outage or not', (_name, error, expected) => {
  expect(isOutage(error)).toBe(expected);
});

test('work that fails in two places reports both, once all of it has ended', async () => {
  let ended = false;
  const slow = new Promise(setImmediate).then(() => (ended = true));
  const work = allFinished([Promise.reject(new Error('one')), slow, Promise.reject(new Error('two'))]);
  await expect(work).rejects.toThrow('one\ntwo');
  expect(ended).toBe(true);
});

test('a part that cannot stop hides neither why the start failed nor the other parts', async () => {
  let stopped = false;
  const start = startTogether(async (keep) => {
    keep({ stop: async () => void (stopped = true) });
    keep({ stop: () => Promise.reject(new Error('cannot stop')) });
    throw new Error('cannot start');
  });
  await expect(start).rejects.toThrow('cannot start\ncannot stop');
  expect(stopped).toBe(true);
});

test('a logged error has its stack and causes, and no secret, number or text', () => {
  const lines = [];
  const causes = [
    coded('22P02', 'invalid input syntax for type integer: "Dear Ann"', { detail: 'Dear Bob' }),
    new Error('no route to +12025550143 at postgres://me:hunter2@db/ringtrue'),
  ];
  const err = new Error('could not settle', { cause: together(causes) });
  createLog('info', { write: (line) => lines.push(line) }).error({ err }, 'failed');

  expect(lines[0]).not.toMatch(/Dear|5550143|hunter2/);
  const logged = JSON.parse(lines[0]).err;
  expect(logged.stack[0]).toContain('errors.test.ts');
  expect(logged.causes[0].causes).toMatchObject([
    { code: '22P02', message: 'invalid input syntax for type integer: "…"' },
    { message: 'no route to … at postgres://…@db/ringtrue' },
  ]);
});
