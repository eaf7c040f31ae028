import { type Db, firstRow, rows } from '../platform/db';
import type { Reply } from '../telnyx/commands';
import type { LegIds } from '../telnyx/events';
import { mayHaveRun } from '../conversation/facts';
import type { Command } from '../conversation/log';
import type { Step } from '../conversation/step-names';
import { type Call, isLive } from './store';

// The rows of our commands. Each function also updates the loaded call, which saves reading its log again.

export interface Send {
  step: Step;
  /** 1 for the first send. */
  number: number;
  refusedSends: Command['refusedSends'];
}

/**
 * Writes a send before it is made. It is a compare-and-set: undefined means that the call has been settled or that
 * someone else has sent this step since the call was loaded, and nothing may be sent.
 */
export async function claimSend(db: Db, call: Call, step: Step): Promise<Send | undefined> {
  const before = call.log.commands.find((command) => command.step === step);
  const number = (before?.sends ?? 0) + 1;
  // The order of a call's commands is its path, so it must hold even if two workers' clocks differ.
  const now = Math.max(Date.now(), ...call.log.commands.map(({ firstSentAt }) => firstSentAt + 1));
  const refusedSends = (mayHaveRun(before) ? before.refusedSends : number - 1) ?? 0;
  const claimed = await firstRow(
    db,
    `INSERT INTO call_commands AS sent (call_id, step, sends, first_sent_at, last_sent_at)
     SELECT $1::text, $2, $3, $4, $4 WHERE ${isLive('$1', 'FOR KEY SHARE')}
     ON CONFLICT (call_id, step) DO UPDATE SET sends = $3, refused_sends = $5, last_sent_at = $4, result = NULL, error = NULL
     WHERE sent.sends = $3 - 1
     RETURNING 1`,
    [call.id, step, number, new Date(now), refusedSends],
  );
  if (!claimed) return undefined;
  const command: Command = {
    step,
    sends: number,
    refusedSends,
    firstSentAt: before?.firstSentAt ?? now,
    lastSentAt: now,
    result: null,
    error: null,
  };
  call.log.commands = [...call.log.commands.filter((other) => other !== before), command];
  return { step, number, refusedSends };
}

/** A slow sender's refusal must not overwrite what a later send learned, but its success still counts. */
export async function recordReply(db: Db, call: Call, { step, number }: Send, reply: Reply): Promise<void> {
  const ids: LegIds = reply.result === 'accepted' ? reply : {};
  const error = reply.result === 'accepted' ? null : reply.error;
  await rows(
    db,
    `WITH named AS (
       UPDATE calls SET dialed_at = coalesce(dialed_at, now()), control_id = coalesce(control_id, $6),
         leg_id = coalesce(leg_id, $7), session_id = coalesce(session_id, $8)
       WHERE id = $1 AND $2 = 'dial'
     )
     UPDATE call_commands SET result = $4, error = $5, declined_sends = declined_sends + $9
     WHERE call_id = $1 AND step = $2 AND ($4 = 'accepted' OR (sends = $3 AND result IS NULL))`,
    [
      call.id,
      step,
      number,
      reply.result,
      error,
      ids.controlId,
      ids.legId,
      ids.sessionId,
      Number(reply.result !== 'accepted' && reply.declined === true),
    ],
  );
  call.log.controlId ??= ids.controlId ?? null;
  call.log.commands = call.log.commands.map((command) =>
    command.step === step ? { ...command, result: reply.result, error } : command,
  );
}

export async function everyDialWasDeclined(db: Db, callId: string): Promise<boolean> {
  return Boolean(
    await firstRow(
      db,
      `SELECT FROM call_commands WHERE call_id = $1 AND step = 'dial' AND declined_sends = sends`,
      [callId],
    ),
  );
}
