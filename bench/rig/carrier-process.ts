import type { Callee } from '../../src/simulator/callee';
import { NO_WEBHOOK_FAULTS } from '../../src/simulator/faults';
import type { LegRecord } from '../../src/simulator/record';
import { type Simulator, startSimulator } from '../../src/simulator/simulator';

export interface CarrierPlan {
  timeScale?: number;
  /** The share of webhooks that is lost. */
  drop?: number;
  /** How long the reply to each request takes. */
  replyMs?: number;
  /** Dials meet these in turn. */
  callees: Partial<Callee>[];
}

export interface SeenLeg extends Pick<LegRecord, 'controlId' | 'startedAt' | 'answeredAt' | 'endedAt'> {
  verdictAt: number | undefined;
  spokenAt: number | undefined;
  hangupLost: boolean;
}

export type CarrierControls = ReturnType<typeof controlsOf>;
export interface Question {
  name: keyof CarrierControls;
  argument: never;
}

function controlsOf({ behaviour, record, webhooks, exchange, messaging, env }: Simulator) {
  messaging.statusOf = () => 'delivered';
  const verdicts = new Map<unknown, number>();
  const answers: { controlId: string; at: number }[] = [];
  let [urls, sent]: [string[], number] = [[], 0];
  behaviour.fate = ({ event_type, payload }) => {
    // Stands in for a load balancer in front of the relays.
    behaviour.webhookUrl = urls[++sent % urls.length];
    if (event_type === 'call.machine.detection.ended') verdicts.set(payload.call_control_id, Date.now());
    if (event_type === 'call.gather.ended')
      answers.push({ controlId: String(payload.call_control_id), at: Date.now() });
    return undefined;
  };
  return {
    env: () => env,
    sendTo: (given: string[]) => void ([behaviour.webhookUrl] = urls = given),
    hangUpAll: () => exchange.legs.forEach((leg) => leg.end('normal_clearing', '200', 'callee')),
    peakLive: () => record.peakLive,
    /** Webhooks that were refused, or not acknowledged within the carrier's deadline. */
    retriedWebhooks: () => webhooks.log.filter(({ attempts }) => attempts > 1).length,
    /** From the end of each gather to the next prompt. One that has not come within a second counts as it stands. */
    answerToPromptMs: (since: number) =>
      answers
        .filter(({ at }) => at >= since && at < Date.now() - 1000)
        .map(
          ({ controlId, at }) =>
            (exchange.legs.get(controlId)?.record.speeches.find(({ startedAt }) => startedAt >= at)
              ?.startedAt ?? Date.now()) - at,
        ),
    textsSince(time: number) {
      const sent = messaging.record.sent.filter(({ at }) => at >= time);
      return { count: sent.length, firstAt: sent[0]?.at ?? NaN };
    },
    legsSince(time: number): SeenLeg[] {
      const lost = webhooks.log.filter(
        ({ status, event }) => status === 'failed' && event.event_type === 'call.hangup',
      );
      const lostIds = new Set(lost.map(({ event }) => event.payload.call_control_id));
      return record.legs
        .filter(({ startedAt }) => startedAt >= time)
        .map(({ controlId, startedAt, answeredAt, endedAt, speeches }) => ({
          controlId,
          startedAt,
          answeredAt,
          endedAt,
          verdictAt: verdicts.get(controlId),
          spokenAt: speeches[0]?.startedAt,
          hangupLost: lostIds.has(controlId),
        }));
    },
  };
}

const { timeScale, drop = 0, replyMs = 0, callees } = JSON.parse(process.argv[2] ?? '') as CarrierPlan;
let dials = 0;
const started = startSimulator({
  seed: 1,
  timeScale,
  behaviour: {
    webhookFaults: { ...NO_WEBHOOK_FAULTS, drop },
    dialsPerSecond: Infinity,
    replyDelayMs: () => replyMs,
    everyCallee: { is: 'person', hangsUpAt: null, presses: [] },
    callee: () => callees[dials++ % callees.length],
  },
}).then(controlsOf);

process.on('message', ({ name, argument }: Question) => {
  void started.then((controls) => process.send?.({ answer: controls[name](argument) }));
});
process.on('disconnect', () => process.exit());
