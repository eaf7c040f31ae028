import { type Db, rows } from '../platform/db';

// Nobody tells a caller that its number has been labelled as spam. It shows as fewer answers and more blocked calls.

export const HEALTH_DAYS = 7;
export const HEALTH_CALLS = 200;

export interface Counts {
  calls: number;
  answered: number;
  blocked: number;
}

export interface CallerIdHealth extends Counts {
  callerId: string;
  tenantId: string;
  lastCalledAt: Date;
  /** Says how it has fallen far below its tenant's other caller ids, if it has. */
  warning: string | null;
}

/** Fewer calls than this say nothing about a rate. */
const LEAST_CALLS = 50;
/** Chance alone halves this many expected answers less than one time in a hundred. */
const LEAST_EXPECTED_ANSWERS = 20;
const BLOCKED_GAP = 0.2;

export function warningFor(own: Counts, others: Counts): string | null {
  if (own.calls < LEAST_CALLS || others.calls < LEAST_CALLS) return null;
  const share = (counts: Counts, of: keyof Counts): number => counts[of] / counts.calls;
  const compared = (of: keyof Counts): string =>
    `${Math.round(share(own, of) * 100)}% of its last ${own.calls} calls were ${of}, against ` +
    `${Math.round(share(others, of) * 100)}% of those from the other caller ids. It may be labelled as spam: ` +
    'take it out of `from` for now, and register it with the Free Caller Registry or ask Telnyx to check it.';
  if (share(own, 'blocked') >= share(others, 'blocked') + BLOCKED_GAP) return compared('blocked');
  const expected = share(others, 'answered') * own.calls;
  return expected >= LEAST_EXPECTED_ANSWERS && own.answered < expected / 2 ? compared('answered') : null;
}

/** With `caller_id <=`, this keeps to the caller id's own index. With `=`, Postgres may read all recent calls instead. */
const LATEST_FIRST = 'ORDER BY caller_id DESC, admitted_at DESC';

/** The caller ids that are in use, in order. Each costs the same however many calls it has made. */
export async function readCallerIdHealth(db: Db, tenantId: string | null): Promise<CallerIdHealth[]> {
  const counted = await rows<Omit<CallerIdHealth, 'warning'>>(
    db,
    `WITH RECURSIVE used (number) AS (
       SELECT min(caller_id) FROM calls
       UNION ALL
       SELECT (SELECT min(caller_id) FROM calls WHERE caller_id > number) FROM used WHERE number IS NOT NULL
     )
     SELECT number AS "callerId", owner AS "tenantId", counts.* FROM used,
       LATERAL (
         SELECT tenant_id AS owner, admitted_at AS used_at FROM calls WHERE caller_id <= number ${LATEST_FIRST} LIMIT 1
       ) latest,
       LATERAL (
         SELECT count(*) AS calls, count(answered_at) AS answered, count(*) FILTER (WHERE blocked) AS blocked,
           max(admitted_at) AS "lastCalledAt"
         FROM (
             SELECT caller_id, tenant_id, answered_at, blocked, admitted_at FROM calls
             -- The others say nothing about the caller id.
             WHERE caller_id <= number AND direction = 'outbound' AND placed AND outcome NOT IN ('invalid_number', 'cancelled', 'unknown')
             ${LATEST_FIRST} LIMIT ${HEALTH_CALLS}
           ) sample WHERE used_at > $2 AND caller_id = number AND tenant_id = owner AND admitted_at > $2
       ) counts
     WHERE counts.calls > 0 AND owner = coalesce($1, owner) ORDER BY number COLLATE "C"`,
    [tenantId, new Date(Date.now() - HEALTH_DAYS * 24 * 3_600_000)],
  );
  const combine = (a: Counts, b: Counts, sign = 1): Counts => ({
    calls: a.calls + sign * b.calls,
    answered: a.answered + sign * b.answered,
    blocked: a.blocked + sign * b.blocked,
  });
  // Tenants call different people about different things, so only one tenant's numbers can be compared.
  const totals = new Map<string, Counts>();
  for (const own of counted) {
    const before = totals.get(own.tenantId);
    totals.set(own.tenantId, before ? combine(before, own) : own);
  }
  return counted.map((own) => ({
    ...own,
    warning: warningFor(own, combine(totals.get(own.tenantId) ?? own, own, -1)),
  }));
}

/** Those with a warning, and then those that are answered least. */
export function worstOf(callerIds: CallerIdHealth[], count: number): CallerIdHealth[] {
  const rank = ({ warning, answered, calls }: CallerIdHealth): number => answered / calls - (warning ? 2 : 0);
  return callerIds.toSorted((a, b) => rank(a) - rank(b)).slice(0, count);
}
