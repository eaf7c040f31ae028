import { nextMove } from '../../src/conversation/next-move';
import { loadCalls, situationOf } from '../../src/calls/store';
import { sleep } from '../support/wait';

const WATCH_MS = 5500;

/**
 * Follows the calls that are live just after a worker's death. A call is stalled for as long as it has a move to
 * make and does not make it, or has ended at the carrier and keeps its channel.
 */
export async function measureStall({ cluster: { db }, simulator, timing }) {
  const killedAt = Date.now();
  let ids = (await db.query('SELECT id FROM calls WHERE settled_at IS NULL')).rows.map(({ id }) => id);
  const live = ids.length;
  const dueSince = new Map();
  let longestMs = 0;
  while (
    ids.length > 0 &&
    (Date.now() - killedAt < WATCH_MS || [...dueSince.values()].some(({ at }) => at < killedAt + 2500))
  ) {
    const calls = (await loadCalls(db, ids)).filter((call) => !call.settled);
    const now = Date.now();
    const before = new Map(dueSince);
    dueSince.clear();
    for (const call of calls) {
      const move = nextMove(situationOf(call, timing));
      const ended =
        simulator.exchange.legs.get(call.log.controlId)?.ended &&
        !call.log.commands.some(({ step }) => step === 'transfer');
      const due = ended ? 'end' : move.do !== 'wait' && `${move.do} ${move.step}`;
      if (!due) continue;
      dueSince.set(call.id, before.get(call.id)?.due === due ? before.get(call.id) : { due, at: now });
      longestMs = Math.max(longestMs, now - dueSince.get(call.id).at);
    }
    ids = calls.map(({ id }) => id);
    await sleep(100);
  }
  return { live, longestMs };
}
