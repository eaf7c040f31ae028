import { dialCall } from '../src/scheduler/dial';
import { inquire } from '../src/reconcile/inquire';
import type { Move } from '../src/conversation/moves';
import { nextMove } from '../src/conversation/next-move';
import type { CallOutcome } from '../src/conversation/outcomes';
import { sendCommand } from '../src/calls/send';
import { settleCall } from '../src/scheduler/settle';
import { type Call, loadCall, recordFinding, situationOf } from '../src/calls/store';
import type { Context } from '../src/context';
import { checkCarrierHealth } from '../src/reconcile/carrier-health';
import { withHeartbeat } from './heartbeat';
import { latestOf, nameOfStep, storyOf } from '../src/conversation/story';
import { formatUsd } from '../src/platform/money';

/** A move as the workflow sees it. Histories hold no numbers and no text, so a command is only its step. */
export type Next = (
  Exclude<Move, { do: 'send' }> | { do: 'send'; step: string } | { do: 'close'; outcome: CallOutcome }
) & {
  /** What has just happened, in words. Histories that 0.1.0 wrote lack it. */
  did?: string;
};

function closeOf({ log }: Call, { outcome, price }: { outcome: CallOutcome; price: number }): Next {
  return {
    do: 'close',
    outcome,
    did: `${storyOf(log)}. Outcome: ${outcome}. Charged USD ${formatUsd(price)}`,
  };
}

export type CallActivities = Record<
  'dial' | 'send' | 'inquire' | 'presumeEnded' | 'stop' | 'settle',
  (callId: string) => Promise<Next>
>;

export function callActivities(context: Context): CallActivities {
  const { db, settings } = context;
  const moveOf = (call: Call): Move => nextMove(situationOf(call, settings.timing));

  function nextOf(call: Call): Next {
    if (call.settled) return closeOf(call, call.settled);
    const move = moveOf(call);
    const did = latestOf(call.log);
    return move.do === 'send' ? { do: 'send', step: nameOfStep(move.step), did } : { ...move, did };
  }

  const review = async (callId: string): Promise<Next> => nextOf(await loadCall(db, callId));

  /** Makes a move only if the log still calls for it, which makes it safe to run twice. `make` says whether `call` is still current. */
  function onlyIfDue<Kind extends Move['do']>(
    kind: Kind,
    make: (call: Call, move: Extract<Move, { do: Kind }>) => Promise<unknown>,
  ) {
    return async (callId: string): Promise<Next> => {
      const call = await loadCall(db, callId);
      const move = moveOf(call);
      if (call.settled || move.do !== kind) return nextOf(call);
      return (await make(call, move as Extract<Move, { do: Kind }>)) === true ? nextOf(call) : review(callId);
    };
  }

  return {
    dial: (callId) => withHeartbeat(() => onlyIfDue('dial', (call) => dialCall(context, call))(callId)),
    send: onlyIfDue('send', (call, { step, action }) => sendCommand(context, call, step, action)),
    inquire: (callId) =>
      withHeartbeat(() => onlyIfDue('inquire', (call, { leg }) => inquire(context, call, leg))(callId)),
    presumeEnded: onlyIfDue('presume_ended', (call, { leg }) =>
      recordFinding(db, call.id, { kind: 'presumed_ended', leg }),
    ),
    async stop(callId) {
      await recordFinding(db, callId, {
        kind: 'stopped',
        leg: 'main',
        detail: 'Its workflow was cancelled.',
      });
      return review(callId);
    },
    async settle(callId) {
      const { call, outcome, price } = await settleCall(context, callId);
      // Failures can follow each other faster than the watcher looks.
      if (outcome === 'failed') await checkCarrierHealth(context);
      return outcome ? closeOf(call, { outcome, price }) : nextOf(call);
    },
  };
}
