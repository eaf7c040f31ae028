import { z } from 'zod';
import { errorMessage } from '../../platform/errors';
import { isRealTelnyx, type Settings } from '../../platform/settings';
import { failed, type Finding, ok, skipped, warning } from './findings';

const CHECK = 'Public URL';
const TIMEOUT_MS = 5000;
const LOCAL_HOST = /^(localhost|\[::1]|(127|10|192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+)+)$/;

const relayHealth = z.object({ service: z.literal('ringtrue-relay'), installation: z.string() });

export interface Expected {
  /** Known if the database or a running Ringtrue could be asked. */
  installation?: string | undefined;
  running: boolean;
}

/** What is wrong with the address itself, whatever answers there. */
export function judgePublicUrl(url: string | undefined, mend: string): Finding | undefined {
  if (!url)
    return warning(
      CHECK,
      "RINGTRUE_PUBLIC_URL is not set, so webhooks go to the application's URL, unchecked.",
      mend,
    );
  if (LOCAL_HOST.test(new URL(url).hostname)) return failed(CHECK, `Telnyx cannot reach ${url}.`, mend);
  return undefined;
}

/** Asks the public URL who it is, as the way from Telnyx to the relay. */
export async function checkPublicUrl(
  settings: Settings,
  { installation, running }: Expected,
): Promise<Finding> {
  const { RINGTRUE_PUBLIC_URL: url, RINGTRUE_RELAY_PORT: port } = settings;
  const mend = `Set RINGTRUE_PUBLIC_URL to the address of a proxy or tunnel to the relay's port, ${port}, without /webhook/telnyx.`;
  const fault = isRealTelnyx(settings) && judgePublicUrl(url, mend);
  if (fault) return fault;
  if (!url) return skipped(CHECK, 'A simulated Telnyx needs none.');

  const reply = await fetch(`${url}/healthz`, {
    signal: AbortSignal.timeout(TIMEOUT_MS),
    redirect: 'manual',
  }).catch((error: Error) => errorMessage(error.cause ?? error));
  if (typeof reply === 'string' || reply.status >= 500) {
    const message = `No relay answers at ${url}: ${typeof reply === 'string' ? reply : `status ${reply.status}`}.`;
    return running
      ? failed(CHECK, message, mend)
      : warning(CHECK, message, 'Start Ringtrue and its proxy or tunnel, and run this again.');
  }
  const relay = relayHealth.safeParse(await reply.json().catch(() => undefined)).data;
  if (!relay)
    return failed(CHECK, `What answers at ${url}/healthz (status ${reply.status}) is not the relay.`, mend);
  if (installation && relay.installation !== installation)
    return failed(CHECK, `${url} leads to the relay of another installation.`, mend);
  if (isRealTelnyx(settings) && !url.startsWith('https:'))
    return warning(
      CHECK,
      `${url} leads to the relay, but numbers and texts travel to it unencrypted.`,
      'Use https.',
    );
  return ok(CHECK, `${url} leads to the relay.`);
}
