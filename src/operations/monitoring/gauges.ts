import { Counter, Gauge, Registry } from 'prom-client';
import type { Context } from '../../context';
import { rows } from '../../platform/db';
import { REPAIR_KINDS } from '../../reconcile/repairs';
import { readVitals } from './vitals';

/** The metrics that come from Postgres. They are the same from every process. */
export async function installationMetrics({ db, settings }: Context): Promise<Registry> {
  const registry = new Registry();
  const registers = [registry];
  const gauge = (name: string, help: string, value: number): void =>
    new Gauge({ name: `ringtrue_${name}`, help, registers }).set(value);

  const vitals = await readVitals(db);
  gauge('channels_in_use', 'Calls that are live', vitals.channelsInUse);
  gauge('channels_limit', "The account's channel limit", settings.RINGTRUE_MAX_CHANNELS);
  gauge(
    'dialing_held',
    '1 while dialing is held back by trouble at the carrier',
    Number(vitals.gateCause !== null),
  );
  gauge('alerts_open', 'Alerts that have not been cleared', vitals.openAlerts);
  gauge(
    'forwarding_lag_seconds',
    'The age of the oldest stored event that has not taken effect',
    vitals.forwardingLagSecs,
  );
  gauge(
    'reconciliation_age_seconds',
    'The time since the last reconciliation that succeeded',
    vitals.reconciliationAgeSecs ?? process.uptime(),
  );

  const repairs = new Counter({
    name: 'ringtrue_repairs_total',
    help: 'Repairs on record, orphans and ghosts among them',
    labelNames: ['kind'],
    registers,
  });
  const counts = await rows<{ kind: string; count: number }>(
    db,
    'SELECT kind, count(*) FROM repairs GROUP BY kind',
  );
  for (const kind of REPAIR_KINDS) repairs.inc({ kind }, counts.find((row) => row.kind === kind)?.count ?? 0);
  return registry;
}
