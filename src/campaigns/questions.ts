import { type Db, rows } from '../platform/db';
import type { Timing } from '../platform/timing';
import type { ContactId } from './contact-progress';
import type { Campaign } from './store';

// One phone may stand for several rows, as with siblings. It is asked one thing at a time, so that a YES has one meaning.

export interface Question extends ContactId {
  from: string;
  to: string;
  askedAt: Date;
  answeredAt: Date | null;
}

/** How long a question that nobody answers holds up the next. */
const OPEN_SECS = 3600;
/** An answer that is sent twice, by its writer or by their carrier, must not be taken for the next question's. */
const ECHO_SECS = 60;

/** The questions that a tenant has lately put to these phones, and that may have arrived. */
export function openQuestions(
  db: Db,
  tenantId: string,
  phones: string[],
  timing: Timing,
): Promise<Question[]> {
  return rows(
    db,
    `SELECT asked.* FROM unnest($2::text[]) AS phone, LATERAL (
       SELECT campaign_id AS "campaignId", line, from_phone AS "from", to_phone AS "to", sent_at AS "askedAt",
         (SELECT max(received_at) FROM contact_replies r
          WHERE r.campaign_id = t.campaign_id AND r.line = t.line AND answer IS NOT NULL AND received_at >= sent_at) AS "answeredAt"
       FROM outgoing_texts t WHERE to_phone = phone AND queued_at > $3 AND tenant_id || '' = $1 AND ${MAY_HAVE_ARRIVED} AND asks OFFSET 0
     ) asked`,
    [tenantId, [...new Set(phones)], new Date(Date.now() - OPEN_SECS * timing.carrierSecondMs)],
  );
}

export const MAY_HAVE_ARRIVED = "state || '' IN ('sending', 'unknown', 'sent', 'delivered', 'unconfirmed')";

/** When a row may put its question, or else should look again. An urgent campaign waits only for its own. */
export function whenToAsk(
  questions: Question[],
  { from, to, line, campaign }: { from: string; to: string; line: number; campaign: Campaign },
  now: number,
  { carrierSecondMs, probeMs }: Timing,
): number {
  const isInTheWay = (other: Question): boolean =>
    other.to === to &&
    other.from === from &&
    (other.campaignId === campaign.id ? other.line !== line : !campaign.definition.urgent);
  const waits = questions.filter(isInTheWay).map(({ askedAt, answeredAt }) => {
    if (answeredAt) return answeredAt.getTime() + ECHO_SECS * carrierSecondMs;
    // The longer it has gone unanswered, the less often it is looked at.
    const lookAt = now + Math.max(probeMs, (now - askedAt.getTime()) / 4);
    return Math.min(lookAt, askedAt.getTime() + OPEN_SECS * carrierSecondMs);
  });
  return Math.max(now, ...waits);
}
