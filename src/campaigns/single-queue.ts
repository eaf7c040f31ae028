import type { Context } from '../context';
import { type Db, rows, tenantsIn } from '../platform/db';
import { pause, startLoop, type Stoppable } from '../platform/loop';
import { PACE_POLL_MS } from './admission/pace';
import { callStarter, crowdPauseMs, POLL_MS, takeTurn, undialedCalls, waitsForPeople } from './turns';
import type { Wait } from './waits';

// Single calls come by the thousand, and a workflow that waited for each would cost more than the calls. So they queue
// in Postgres, and every worker serves the heads of the queues.

/** Each tenant has two: the calls whose time has come, and those that had a turn and are held for a channel or funds. */
interface Queue {
  name: string;
  held: boolean;
  campaignIds: string[];
}

const TURNS_PER_ROUND = 8;
const REST_MS = 30;
const PEOPLE_MS = 10_000;
/** Any other wait would hold up those behind it as well. */
const OWN_WAITS: Wait['for'][] = ['start', 'calling_hours', 'retry', 'resume', 'calls', 'late_events'];

const HELD = 'campaigns WHERE held';
const DUE = 'campaigns WHERE turn_at IS NOT NULL';

function readQueues(db: Db): Promise<Queue[]> {
  return rows(
    db,
    `SELECT held || tenant AS name, held, "campaignIds" FROM (
       SELECT tenant, true AS held, ARRAY(
         SELECT id FROM ${HELD} AND tenant_id = tenant
         -- The order in which free channels are offered.
         ORDER BY definition @> '{"urgent": true}' DESC, last_admitted_at NULLS FIRST, started_at LIMIT ${TURNS_PER_ROUND}
       ) AS "campaignIds" FROM (${tenantsIn(HELD)}) tenants
       UNION ALL
       SELECT tenant, false, ARRAY(
         SELECT id FROM ${DUE} AND tenant_id = tenant AND turn_at <= $1
           AND id COLLATE "C" NOT IN (SELECT campaign_id FROM calls WHERE settled_at IS NULL AND campaign_id IS NOT NULL)
         ORDER BY turn_at LIMIT ${TURNS_PER_ROUND}
       ) FROM (${tenantsIn(DUE)}) tenants OFFSET 0
     ) queues WHERE cardinality("campaignIds") > 0 ORDER BY random()`,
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
      const { callIds, wait } = await takeTurn(context, campaignId);
      round.onAdmitted(callIds);
      if (!queue.held || wait?.for === 'pace') needed.push(Date.now() + PACE_POLL_MS);
      if (wait && callIds.length === 0 && !OWN_WAITS.includes(wait.for)) {
        const ms = queue.held && waitsForPeople(wait) ? PEOPLE_MS : crowdPauseMs(queues.length);
        blockedUntil.set(queue.name, Date.now() + ms);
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
  let blockedUntil = new Map<string, number>();
  let noticed = new AbortController();
  const unsubscribe = notices.subscribe(({ about }) => {
    // A new map, so that a turn which began before this notice blocks nothing after it.
    if (about === 'anything') blockedUntil = new Map();
    noticed.abort();
  });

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
