import type { Pool } from 'pg';
import { letGoOfCalls } from '../calls/restored';
import { shareAudioWithOriginal } from '../campaigns/audio';
import { transaction } from '../platform/db';
import { Refusal } from '../platform/errors';
import { renewInstallation } from '../platform/installation';
import { migrate } from '../platform/migrate';
import { isInUse, staysConnected } from '../platform/sessions';
import type { Settings } from '../platform/settings';
import { requireRingtrue } from './dumps';
import { type Held, holdUntilCatchUp } from './hold';

export interface Restored extends Held {
  installation: string;
  ended_calls: number;
}

/** Makes a copy of a database an installation of its own, which touches nobody until it has caught up. */
export async function detachCopy(db: Pool, settings: Settings): Promise<Restored> {
  await requireRingtrue(db);
  if (await staysConnected(() => isInUse(db)))
    throw new Refusal('This database is in use. Stop every relay, API and worker on it first.', 'conflict');
  await migrate(db);
  return transaction(db, async (tx) => {
    const held = await holdUntilCatchUp(tx, 'A backup was restored.');
    await shareAudioWithOriginal(tx);
    return {
      installation: await renewInstallation(tx, settings),
      ...held,
      ended_calls: await letGoOfCalls(tx),
    };
  });
}
