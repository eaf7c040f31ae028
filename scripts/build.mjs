import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';

const BUNDLE = 'dist/workflow-bundle.js';
const CONSOLE = join('src', 'console');

const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const changedSince = (output, inputs) => inputs.some((path) => changedAt(path) > changedAt(output));

async function compile() {
  const sources = ['worker.ts', ...['src', 'activities', 'workflows'].flatMap(filesIn)];
  for (const folder of ['src', 'activities', 'workflows'])
    rmSync(join('dist', folder), { recursive: true, force: true });
  await build({
    entryPoints: sources.filter((path) => path.endsWith('.ts') && !path.startsWith(CONSOLE)),
    outdir: 'dist',
    outbase: '.',
    platform: 'node',
    target: 'node20',
    format: 'cjs',
  });
}

async function bundleConsole() {
  await build({
    entryPoints: ['index.html', 'icon.svg', 'main.tsx'].map((name) => join(CONSOLE, name)),
    outdir: 'dist/console',
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2023',
    loader: { '.html': 'copy', '.svg': 'copy', '.woff2': 'file' },
  });
}

async function bundleWorkflows() {
  const { bundleWorkflowCode, DefaultLogger } = await import('@temporalio/worker');
  const workflowsPath = resolve('workflows/index.ts');
  const { code } = await bundleWorkflowCode({
    workflowsPath,
    // Otherwise every call evaluates the SDK and all the workflows again. So their modules must hold no state.
    preloadModules: [workflowsPath],
    logger: new DefaultLogger('WARN'),
  });
  writeFileSync(BUNDLE, code);
}

await Promise.all([compile(), bundleConsole()]);
const bundled = [
  'package-lock.json',
  'scripts/build.mjs',
  'src/platform/workflow-names.ts',
  ...filesIn('workflows'),
];
if (changedSince(BUNDLE, bundled)) await bundleWorkflows();
