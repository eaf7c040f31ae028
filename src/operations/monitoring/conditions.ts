import type { AlertKind } from '../../platform/alerts';
import type { Vitals } from './vitals';

const MAX_LAG_SECS = 30;
const LEAST_DIALS = 4;
const MISSED_RECONCILIATIONS = 3;

export interface Clock {
  reconcileMs: number;
  /** How long this worker has been watching. After a stop, the last reconciliation is bound to be old. */
  upMs: number;
}

/** Each condition's message while it holds, and false while it does not. */
export function conditionsOf(
  vitals: Vitals,
  { reconcileMs, upMs }: Clock,
): Partial<Record<AlertKind, string | false>> {
  const { recentDials, recentDialsHeard, forwardingLagSecs, reconciliationAgeSecs } = vitals;
  const unreconciledMs = Math.min(upMs, (reconciliationAgeSecs ?? Infinity) * 1000);
  return {
    webhooks_missing:
      recentDials >= LEAST_DIALS &&
      recentDialsHeard < recentDials / 2 &&
      `Only ${recentDialsHeard} of ${recentDials} dials in 5 minutes got an answered or hangup webhook. Check that Telnyx reaches the relay.`,
    forwarding_lag:
      forwardingLagSecs > MAX_LAG_SECS &&
      `A stored webhook has waited ${Math.round(forwardingLagSecs)} s to take effect. Check Temporal and the workers.`,
    reconciliation_overdue:
      unreconciledMs > MISSED_RECONCILIATIONS * reconcileMs &&
      `No reconciliation has succeeded for ${Math.round(unreconciledMs / 1000)} s. "ringtrue status" shows which check fails.`,
  };
}
