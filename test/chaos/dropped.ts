import { MAX_ATTEMPTS, NEVER_CALL, RETRIED } from './workload';

/** The simulator refuses these numbers for what they are. Every other refusal is no fault of the person's. */
const DESTINATION_CODES = ['D11', 'D14', 'D50', 'D41', 'D58'];
/** A refusal that comes as a hangup looks like a far end's own, until it has met many numbers. */
const TOO_FEW_TO_TELL = 20;

/** Promise 8, by the simulator's record: who was not rung as often as they should have been, and whose attempt we wasted. */
export async function droppedPeople({ record }, listed, sql) {
  const contacts = new Map((await sql('SELECT * FROM contacts')).map((row) => [row.phone, row]));
  const calls = await sql(
    `SELECT calls.*, EXISTS (SELECT FROM call_findings WHERE call_id = id AND kind = 'unprovable') AS unprovable,
       (SELECT declined_sends < sends FROM call_commands WHERE call_id = id AND step = 'dial') AS unanswered
     FROM calls WHERE direction = 'outbound' AND placed`,
  );
  const refusals = new Map(record.refused.map((refusal) => [refusal.controlId, refusal]));
  const legOf = new Map(record.legs.filter((leg) => !leg.transferOf).map((leg) => [callIdOf(leg), leg]));

  function wasWasted(call) {
    const leg = legOf.get(call.id);
    if (!leg) return !(call.unprovable && call.unanswered);
    const refusal = refusals.get(leg.controlId);
    if (!refusal || leg.vanished.length > 0) return false;
    const alike = record.refused.filter(({ code, from }) => code === refusal.code && from === refusal.from);
    return new Set(alike.map(({ to }) => to)).size >= TOO_FEW_TO_TELL;
  }

  function wasDropped(phone) {
    const { state, outcome } = contacts.get(phone) ?? {};
    const attempts = calls.filter((call) => call.phone === phone).length;
    if (state !== 'done') return true;
    if (
      outcome === 'invalid_number' &&
      record.refused.some(({ to, code }) => to === phone && DESTINATION_CODES.includes(code))
    )
      return false;
    return (
      attempts < (RETRIED.includes(outcome) ? MAX_ATTEMPTS : 1) || ['cancelled', 'expired'].includes(outcome)
    );
  }

  return [
    ...calls.filter(wasWasted).map((call) => `wasted attempt: call ${call.id} counts, though nothing rang`),
    ...listed
      .filter((phone) => phone !== NEVER_CALL && wasDropped(phone))
      .map((phone) => `dropped: ${phone} ended as ${contacts.get(phone)?.outcome} with attempts left`),
  ];
}

export const callIdOf = (leg) => JSON.parse(Buffer.from(leg.clientState, 'base64').toString())[2];
