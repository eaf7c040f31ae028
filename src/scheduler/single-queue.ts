import type { Context } from '../context';
import { type Db, rows, tenantsIn } from '../platform/db';
import { pause, startLoop, type Stoppable } from '../platform/loop';
import { PACE_POLL_MS } from './admission/pace';
import { waitsInLine } from '../campaigns/single-waits';
import { callStarter, crowdPauseMs, POLL_MS, takeTurn, undialedCalls } from './turns';

// Single calls come by the thousand, and a workflow that waited for each would cost more than the calls. So they queue
// in Postgres, and every worker serves the heads of the queues.

/** A tenant has a queue of the calls that are held in line, and two of those whose time has come: urgent ones, and the rest. */
interface Queue {
  name: string;
  held: boolean;
  campaignIds: string[];
}

const TURNS_PER_ROUND = 8;
const REST_MS = 30;

const HELD = "campaigns WHERE held AND state = 'waiting'";
const DUE = 'campaigns WHERE turn_at IS NOT NULL';

function readQueues(db: Db): Promise<Queue[]> {
  return rows(
    db,
    `SELECT concat(held, is_urgent, tenant) AS name, held, "campaignIds" FROM (
       SELECT tenant, true AS held, false AS is_urgent, ARRAY(
         SELECT id FROM ${HELD} AND tenant_id = tenant
         -- The order in which free channels are offered.
         ORDER BY urgent DESC, last_admitted_at NULLS FIRST, started_at LIMIT ${TURNS_PER_ROUND}
       ) AS "campaignIds" FROM (${tenantsIn(HELD)}) tenants
       UNION ALL
       SELECT tenant, false, is_urgent, ARRAY(
         SELECT id FROM ${DUE} AND tenant_id = tenant AND urgent = is_urgent AND turn_at <= $1
           AND id COLLATE "C" NOT IN (SELECT campaign_id FROM calls WHERE settled_at IS NULL AND campaign_id IS NOT NULL)
         ORDER BY turn_at LIMIT ${TURNS_PER_ROUND}
       ) FROM (${tenantsIn(DUE)}) tenants, unnest(ARRAY[true, false]) AS is_urgent OFFSET 0
     ) queues WHERE cardinality("campaignIds") > 0 ORDER BY is_urgent DESC, held DESC, random()`,
    [new Date()],
  );
}

interface Round {
  /** When each queue that was blocked may next have a turn. */
  blockedUntil: Map<string, number>;
  onAdmitted(callIds: string[]): void;
  stopping: AbortSignal;
}

/** Gives the queues turns in rotation, each until it is blocked. Returns when the next round is needed. */
async function serve(context: Context, queues: Queue[], round: Round): Promise<number> {
  const { blockedUntil } = round;
  const opensAt = ({ name }: Queue): number => blockedUntil.get(name) ?? 0;
  const open = new Set(queues.filter((queue) => opensAt(queue) <= Date.now()));
  const needed = queues.filter((queue) => !open.has(queue)).map(opensAt);
  for (let nth = 0; nth < TURNS_PER_ROUND; nth++) {
    for (const queue of open) {
      const campaignId = queue.campaignIds[nth];
      if (!campaignId || round.stopping.aborted || context.draining.signal.aborted) continue;
      const turn = await takeTurn(context, campaignId).catch((err: unknown) =>
        context.log.warn({ err, campaignId }, 'a single call could not have its turn'),
      );
      if (turn) round.onAdmitted(turn.callIds);
      const wait = turn?.callIds.length === 0 ? turn.wait : undefined;
      if (!queue.held || wait?.for === 'pace') needed.push(Date.now() + PACE_POLL_MS);
      const holdsUpTheRest = !turn || wait?.for === 'pace' || (queue.held && wait && waitsInLine(wait));
      if (holdsUpTheRest) {
        blockedUntil.set(queue.name, Date.now() + (turn ? crowdPauseMs(queues.length) : POLL_MS));
        open.delete(queue);
      } else if (nth === TURNS_PER_ROUND - 1) needed.push(0);
    }
  }
  return Math.min(Date.now() + POLL_MS, ...needed);
}

export function startSingleQueue(context: Context): Stoppable {
  const { db, log, notices, settings } = context;
  const start = callStarter(context);
  const stopping = new AbortController();
  const blockedUntil = new Map<string, number>();
  let noticed = new AbortController();
  const unsubscribe = notices.subscribe(() => noticed.abort());

  async function admitSome(): Promise<'more'> {
    noticed = new AbortController();
    const starts: Promise<void>[] = [];
    const onAdmitted = (callIds: string[]): void =>
      void starts.push(
        start(callIds).catch((err: unknown) => log.warn({ err }, 'a call will be started later')),
      );
    const round = { blockedUntil, onAdmitted, stopping: stopping.signal };
    const nextAt = await serve(context, await readQueues(db), round).finally(() => Promise.all(starts));
    await pause(Math.min(REST_MS, nextAt - Date.now()));
    await pause(nextAt - Date.now(), noticed.signal);
    return 'more';
  }

  const { watchMs } = settings.timing;
  async function startForgotten(): Promise<void> {
    const among = 'admitted_at < $1 AND (SELECT single FROM campaigns WHERE id = campaign_id)';
    await start(await undialedCalls(context, among, new Date(Date.now() - watchMs)));
  }

  const loops = [
    startLoop({ name: 'admitting single calls', everyMs: POLL_MS, log }, admitSome),
    startLoop({ name: 'starting single calls', everyMs: watchMs, log }, startForgotten),
  ];
  return {
    async stop() {
      unsubscribe();
      stopping.abort();
      noticed.abort();
      await Promise.all(loops.map((loop) => loop.stop()));
    },
  };
}
