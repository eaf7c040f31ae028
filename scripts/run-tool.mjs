// Runs one of the project's TypeScript tools, such as the chaos run: node scripts/run-tool.mjs FILE [ARGUMENTS]
import { basename, dirname, resolve } from 'node:path';
import { build } from 'esbuild';

const [entry] = process.argv.splice(2, 1);
// As deep in dist/ as the product's own files, so that it finds the package's root the same way.
const outfile = resolve('dist/tools', basename(dirname(entry)), basename(entry).replace(/\.ts$/, '.js'));
await build({
  entryPoints: [entry],
  outfile,
  bundle: true,
  packages: 'external',
  platform: 'node',
  logLevel: 'warning',
});
await import(outfile);
