import { type Db, oneRow } from './db';
import { Refusal } from './errors';
import { isRealTelnyx, type Settings } from './settings';

/** Returns the installation's id. A rehearsal's campaigns must never resume against real phones, nor the reverse. */
export async function openInstallation(db: Db, settings: Settings): Promise<string> {
  const { copied } = await oneRow<{ copied: boolean }>(
    db,
    'SELECT birth <> (SELECT id FROM database_birth) AS copied FROM installation',
  );
  if (copied) {
    throw new Refusal(
      'This database was loaded from a dump, and still has the id of the installation that it came from. Run "ringtrue restore --in-place".',
      'conflict',
    );
  }
  const carrier = isRealTelnyx(settings) ? 'telnyx' : 'stand-in';
  const stored = await oneRow<{ id: string; carrier: string }>(
    db,
    'UPDATE installation SET carrier = coalesce(carrier, $1) RETURNING id, carrier',
    [carrier],
  );
  if (stored.carrier !== carrier) {
    const [held, wanted] = carrier === 'telnyx' ? ['simulated', 'real'] : ['real', 'simulated'];
    throw new Refusal(
      `This database holds ${held} calls, and TELNYX_BASE_URL is set for ${wanted} ones. Use another RINGTRUE_HOME or DATABASE_URL.`,
      'conflict',
    );
  }
  return stored.id;
}

/** Gives a copy of a database an id of its own. Real data may go on against the simulator, for staging, with no way back. */
export async function renewInstallation(db: Db, settings: Settings): Promise<string> {
  const { id } = await oneRow<{ id: string }>(
    db,
    `UPDATE installation SET id = DEFAULT, birth = (SELECT id FROM database_birth),
       carrier = CASE WHEN $1 THEN carrier ELSE 'stand-in' END RETURNING id`,
    [isRealTelnyx(settings)],
  );
  return id;
}
