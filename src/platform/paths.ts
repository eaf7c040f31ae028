import { readFileSync } from 'node:fs';
import { join } from 'node:path';

// The build mirrors the source tree one folder down, in dist/.
const packageRoot = join(__dirname, __filename.endsWith('.ts') ? '../..' : '../../..');

/** A file that ships with Ringtrue. */
export function packagePath(...parts: string[]): string {
  return join(packageRoot, ...parts);
}

export function readManifest(): { version: string; description: string } {
  return JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as ReturnType<typeof readManifest>;
}
