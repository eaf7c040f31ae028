import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { packagePath } from '../../src/platform/paths';

const folder = packagePath('test/fixtures/histories');
const saved = readdirSync(folder, { recursive: true })
  .filter((name) => name.endsWith('.json'))
  .map((name) => ({ workflowId: name, history: JSON.parse(readFileSync(`${folder}/${name}`, 'utf8')) }));
const code = readFileSync(packagePath('dist/workflow-bundle.js'), 'utf8');

beforeAll(
  () =>
    void Runtime.install({
      logger: new DefaultLogger('ERROR', () => undefined),
      telemetryOptions: { logging: { filter: 'off', forward: {} } },
    }),
);

async function failuresOf(bundle, histories) {
  const failures = [];
  for await (const { workflowId, error } of Worker.runReplayHistories(
    { workflowBundle: { code: bundle } },
    histories,
  ))
    if (error) failures.push(`${workflowId}: ${error.name}: ${error.message}`);
  return failures;
}

test('every workflow has a saved history', () => {
  const types = saved.map(
    ({ history }) => history.events[0].workflowExecutionStartedEventAttributes.workflowType.name,
  );
  const workflows = readdirSync(packagePath('workflows')).map((file) => basename(file, '.ts'));
  expect(new Set(types)).toEqual(new Set(workflows.filter((name) => name !== 'index')));
});

test('this build replays the histories of every release', async () => {
  expect(await failuresOf(code, saved)).toEqual([]);
});

test('a build that runs another activity before the dial does not', async () => {
  const reordered = code.replace(/(let next = \{\s*do: )'dial'/, "$1'inquire'");
  expect(reordered === code).toBe(false);
  const call = saved.find(({ workflowId }) => workflowId.endsWith('call-key.json'));
  expect(await failuresOf(reordered, [call])).toEqual([expect.stringContaining('DeterminismViolationError')]);
});
