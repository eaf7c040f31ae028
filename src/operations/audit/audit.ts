import type { Pool } from 'pg';
import { asStored, differ } from '../../calls/answers';
import { nodesAt } from '../../conversation/hearing';
import type { LoggedEvent } from '../../conversation/log';
import { digitsOf } from '../../telnyx/call-events';
import { factsOf } from '../../conversation/facts';
import { resultOf } from '../../conversation/result';
import { isFromFirstRelease, type Script } from '../../conversation/script';
import { type Call, loadSettledCalls } from '../../calls/store';
import { oneRow, rows, transaction, type Tx } from '../../platform/db';
import { pages } from '../../platform/pages';
import { RULES } from './queries';

export interface Breach {
  promise: number;
  rule: string;
  row: string;
  detail: string;
}

/** Past this many breaches of one rule, more would tell nobody anything. */
const MAX_BREACHES = 1000;
const PAGE = 200;
/** About how much of an audit's time the rules take. The rest goes on the calls' logs. */
const RULES_SHARE = 0.2;

type Progress = (share: number) => void;

/** Checks the promises on one snapshot of the stored data. Empty if all hold. */
export function audit(db: Pool, progress: Progress = () => undefined): Promise<Breach[]> {
  return transaction(db, async (tx) => {
    await tx.query('SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY');
    const breaches: Breach[] = [];
    for (const [index, { promise, name, sql }] of RULES.entries()) {
      progress((RULES_SHARE * index) / RULES.length);
      const found = await rows<Pick<Breach, 'row' | 'detail'>>(tx, `${sql} LIMIT ${MAX_BREACHES}`);
      breaches.push(...found.map((breach) => ({ promise, rule: name, ...breach })));
    }
    return [
      ...breaches,
      ...(await differFromTheirLogs(tx, (share) => progress(RULES_SHARE + (1 - RULES_SHARE) * share))),
    ];
  });
}

const keepsIdentityDigits = (script: Script, event: LoggedEvent): boolean =>
  /\d/.test(digitsOf(event)) && nodesAt(script, event.step)[0]?.do === 'check';

/** Works out each settled call again from its log. One with an event still in the outbox is about to be. */
async function differFromTheirLogs(tx: Tx, progress: Progress): Promise<Breach[]> {
  const pending = await rows<{ id: string }>(
    tx,
    'SELECT call_id AS id FROM event_outbox JOIN events USING (key)',
  );
  const skipped = new Set(pending.map(({ id }) => id));
  const { calls } = await oneRow<{ calls: number }>(
    tx,
    'SELECT count(*) AS calls FROM calls WHERE NOT sealed',
  );
  const breaches: Breach[] = [];
  let read = 0;
  for await (const page of pages<Call>(PAGE, (last) => loadSettledCalls(tx, last?.id ?? '', PAGE))) {
    if (breaches.length >= MAX_BREACHES) break;
    progress(read / Math.max(calls, 1));
    read += page.length;
    for (const { id, log, script, tariff, settled } of page) {
      const { outcome, price, talkSecs, placed, answers } = resultOf(factsOf(log), script, tariff);
      if (settled && !skipped.has(id) && differ(asStored(id, answers), settled.answers)) {
        const detail = 'its stored answers are not those that its log gives';
        breaches.push({ promise: 1, rule: 'answers_differ_from_log', row: `call ${id}`, detail });
      }
      if (log.events.some((event) => keepsIdentityDigits(script, event))) {
        const detail = 'an event holds digits that were typed at its identity check';
        breaches.push({ promise: 1, rule: 'identity_digits_kept', row: `call ${id}`, detail });
      }
      if (settled?.placed && !placed && !skipped.has(id) && !isFromFirstRelease(script)) {
        const detail = 'it counts as an attempt, though its log shows that no phone rang';
        breaches.push({ promise: 8, rule: 'attempt_without_a_call', row: `call ${id}`, detail });
      }
      const sameOutcome = settled?.outcome === outcome || isFromFirstRelease(script);
      if (
        !settled ||
        skipped.has(id) ||
        (sameOutcome && settled.talkSecs === talkSecs && settled.price <= price)
      )
        continue;
      const detail = `stored as ${settled.outcome}, ${settled.talkSecs} s, ${settled.price}; its log gives ${outcome}, ${talkSecs} s, ${price} micro-dollars`;
      breaches.push({
        promise: settled.price > price ? 5 : 1,
        rule: 'result_differs_from_log',
        row: `call ${id}`,
        detail,
      });
    }
  }
  return breaches;
}
