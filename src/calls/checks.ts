import { asJson, type Db, rows } from '../platform/db';
import type { LegIds } from '../telnyx/events';

/** A SQL condition on a row of `calls`. */
export const HAS_CHECK = `script @? '$.flow.nodes[*] ? (@.do == "check")'`;

export interface Pressing {
  callId: string | undefined;
  ids: LegIds;
  phone: string | undefined;
}

export interface Checking {
  /** The event's call, if it is known and has an identity check. */
  callId: string | null;
  /** The event's call is not known, and its phone has lately had a call with an identity check. */
  suspect: boolean;
}

/** For each of these events of a key, whether it may be part of an identity check. */
export function checksBehind(db: Db, events: Pressing[]): Promise<Checking[]> {
  return rows(
    db,
    `SELECT CASE WHEN own.checks THEN own.id END AS "callId",
       own.id IS NULL AND EXISTS (
         SELECT FROM calls WHERE phone = event ->> 'phone' AND admitted_at > now() - interval '3 days' AND ${HAS_CHECK}) AS suspect
     FROM jsonb_array_elements($1) WITH ORDINALITY AS given (event, place)
     LEFT JOIN LATERAL (
       SELECT id, ${HAS_CHECK} AS checks FROM calls
       WHERE id = coalesce(event ->> 'callId', (SELECT call_id FROM match_call(event -> 'ids')))
     ) own ON true
     ORDER BY place`,
    [asJson(events)],
  );
}
