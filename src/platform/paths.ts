import { join } from 'node:path';

// The build mirrors the source tree one folder down, in dist/.
const packageRoot = join(__dirname, __filename.endsWith('.ts') ? '../..' : '../../..');

/** A file that ships with Ringtrue. */
export function packagePath(...parts: string[]): string {
  return join(packageRoot, ...parts);
}
