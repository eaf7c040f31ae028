import { Counter, Gauge, Registry } from 'prom-client';

/** What this process has seen since it started. */
export interface Metrics {
  registry: Registry;
  webhooks: Counter<'type'>;
  repeats: Counter;
  refusedWebhooks: Counter<'cause'>;
  lateEvents: Counter;
  unmatchedEvents: Counter;
  dials: Counter<'result'>;
  calls: Counter<'outcome'>;
  jobSuccesses: Gauge<'job'>;
}

export function createMetrics(): Metrics {
  const registry = new Registry();
  const counter = <Label extends string>(
    name: string,
    help: string,
    ...labelNames: Label[]
  ): Counter<Label> =>
    new Counter({ name: `ringtrue_${name}_total`, help, labelNames, registers: [registry] });
  return {
    registry,
    webhooks: counter('webhooks', 'Webhooks stored, by type', 'type'),
    repeats: counter('webhook_repeats', 'Webhooks dropped as repeats'),
    refusedWebhooks: counter('webhooks_refused', 'Webhooks refused with a 4xx, by cause', 'cause'),
    lateEvents: counter('events_late', 'Events that came after their call was settled'),
    unmatchedEvents: counter('events_unmatched', 'Call events that matched no call on arrival'),
    dials: counter('dials', 'Dial requests, by what the carrier answered', 'result'),
    calls: counter('calls', 'Calls settled, by their first outcome', 'outcome'),
    jobSuccesses: new Gauge({
      name: 'ringtrue_housekeeping_last_success_timestamp_seconds',
      help: 'When each housekeeping job last ran to its end in this process',
      labelNames: ['job'],
      registers: [registry],
    }),
  };
}
