import { join } from 'node:path';
import { locate } from '../../src/local/programs';

/** The path of a program, which is installed from conda-forge if this machine has no copy that will do. */
export async function program(
  command: string,
  oldestMajor: number,
  condaPackage: string,
  also: string[] = [],
) {
  const supports = (major) => major >= oldestMajor;
  return join(await locate({ commands: [command, ...also], supports, condaPackage }, console.error), command);
}

export const redisServer = () => program('redis-server', 6, 'redis-server=8.8.0', ['redis-cli']);
