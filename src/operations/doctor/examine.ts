import type { Settings } from '../../platform/settings';
import { checkAccount, checkPublicKey } from './account';
import type { Finding } from './findings';
import { checkPublicUrl, type Expected } from './public-url';
import { checkPostgres, checkRedis, checkTemporal } from './services';

/** Checks everything that these settings point at, and changes nothing. */
export async function examine(settings: Settings, { installation, running }: Expected): Promise<Finding[]> {
  const { finding: postgres, needs } = await checkPostgres(settings);
  const [redis, temporal, account, publicUrl] = await Promise.all([
    checkRedis(settings),
    checkTemporal(settings),
    checkAccount(settings, needs),
    checkPublicUrl(settings, { installation: needs?.installation ?? installation, running }),
  ]);
  return [postgres, redis, temporal, ...account, checkPublicKey(settings), publicUrl];
}
