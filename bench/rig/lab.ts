import type { Pool } from 'pg';
import { say } from '../../src/cli/output';
import { type LocalServices, startLocalServices } from '../../src/local/services';
import { openPool } from '../../src/platform/db';
import { createLog } from '../../src/platform/log';
import type { Run } from '../figures';
import type { Carrier } from './carrier';
import type { SeenLeg } from './carrier-process';
import { temporaryHome, waitFor } from './processes';

/** New services for each benchmark, so that no timers or rows of one weigh on the next. */
export interface Lab extends Omit<LocalServices, 'stop'>, Pick<Run, 'keep' | 'profile'> {
  home: string;
  db: Pool;
}

/** What both designs can do. */
export interface Dialer {
  carrier: Carrier;
  webhookUrl: string;
  /** The processes that take its webhooks. */
  receivers: number[];
  /** Starts to ring `count` people with a message. */
  call(count: number, message: string): Promise<unknown>;
  /** How many calls it has seen to their end. */
  ended(): Promise<number>;
  /** When it freed each call's channel, by control id. */
  freedAt(): Promise<Map<string, number>>;
}

export async function startLab({ keep, profile }: Run): Promise<Lab> {
  const home = temporaryHome(keep);
  const { env, services } = keep(await startLocalServices(home, {}, say));
  const db = openPool(env.DATABASE_URL ?? '', createLog('silent'));
  keep({ stop: () => db.end() });
  return { home, keep, profile, env, services, db };
}

/** Both designs keep a call's control id and the time at which they closed it. */
export function readingsOf(db: Pool, table: string): Pick<Dialer, 'ended' | 'freedAt'> {
  const closed = `FROM ${table} WHERE settled_at IS NOT NULL`;
  return {
    ended: async () => (await db.query<{ count: number }>(`SELECT count(*) ${closed}`)).rows[0]?.count ?? 0,
    async freedAt() {
      const { rows } = await db.query<{ id: string; at: Date }>(
        `SELECT control_id AS id, settled_at AS at ${closed}`,
      );
      return new Map(rows.map(({ id, at }) => [id, at.getTime()]));
    },
  };
}

/** Rings `count` people, waits until every call has been closed, and gives the carrier's record of them. */
export async function callAll(dialer: Dialer, count: number, message: string): Promise<SeenLeg[]> {
  const [before, since] = [await dialer.ended(), Date.now()];
  await dialer.call(count, message);
  await waitFor('the calls to end', async () => (await dialer.ended()) >= before + count);
  return dialer.carrier.ask('legsSince', since);
}
