import { join } from 'node:path';
import { Redis } from 'ioredis';
import { randomSecret } from '../platform/ids';
import { type Service, serviceOf } from './processes';
import { locate } from './programs';

export async function localRedis(
  home: string,
  port: number,
  say: (message: string) => void,
): Promise<Service & { url: string }> {
  const bin = await locate(
    { commands: ['redis-server'], supports: (major) => major >= 6, condaPackage: 'redis-server=8.8.0' },
    say,
  );
  const password = randomSecret();
  const url = `redis://:${password}@127.0.0.1:${port}`;
  const service = serviceOf({
    name: 'redis',
    folder: home,
    command: join(bin, 'redis-server'),
    // The configuration goes in on standard input, which keeps the password out of the process list.
    args: ['-'],
    // Nothing is saved: all of it is rebuilt from Postgres.
    input: `bind 127.0.0.1\nport ${port}\nrequirepass "${password}"\nsave ""\n`,
    options: { cwd: home },
    async probe() {
      const redis = new Redis(url, { lazyConnect: true, retryStrategy: () => null }).on(
        'error',
        () => undefined,
      );
      await redis.connect();
      redis.disconnect();
    },
  });
  return { ...service, url };
}
