import { clearAlert, raiseAlert } from '../platform/alerts';
import type { Context } from '../context';
import { type Db, firstRow, rows } from '../platform/db';
import type { Timing } from '../platform/timing';
import type { AccountTrouble } from '../telnyx/failures';

// The gate stops a list from being burnt through while the carrier cannot take calls. While it is closed,
// admission lets one probe through now and then, and the first that works opens it.

export type GateCause = AccountTrouble | 'carrier_down' | 'turned_away' | 'silence';

export interface Gate {
  cause: GateCause;
  closedAt: Date;
  nextProbeAt: Date;
}

export const GATE_CAUSES: Record<GateCause, string> = {
  rate_limited: 'Telnyx reports a rate limit. Lower RINGTRUE_DIALS_PER_SECOND.',
  channel_limit: "Telnyx reports a channel limit. Lower RINGTRUE_MAX_CHANNELS, or raise the account's limit.",
  bad_key: 'Telnyx refuses the API key. Check TELNYX_API_KEY.',
  no_funds: 'The Telnyx account is out of funds or inactive.',
  bad_setup: 'Telnyx refuses the connection or the caller id. Check TELNYX_CONNECTION_ID and `from`.',
  carrier_down: 'Telnyx is failing or does not answer.',
  turned_away:
    "Telnyx takes each dial and ends it at once with SIP 403. Check the account's funds and limits.",
  silence:
    'Dials produce no webhooks, so people would answer to dead air. Check RINGTRUE_PUBLIC_URL and the relay.',
};

export const isGateCause = (result: string): result is GateCause => result in GATE_CAUSES;

/** A limit only slows us down; anything else is probed at leisure. */
export function probePauseMs(cause: GateCause, timing: Timing): number {
  return cause === 'rate_limited' || cause === 'channel_limit' ? timing.resendPauseMs * 2 : timing.probeMs;
}

export function readGate(db: Db): Promise<Gate | undefined> {
  return firstRow(db, 'SELECT cause, closed_at AS "closedAt", next_probe_at AS "nextProbeAt" FROM dial_gate');
}

export async function closeGate({ db, settings }: Context, cause: GateCause): Promise<void> {
  const now = Date.now();
  await rows(
    db,
    `INSERT INTO dial_gate (cause, closed_at, next_probe_at) VALUES ($1, $2, $3)
     ON CONFLICT (only_row) DO UPDATE SET cause = $1, closed_at = $2, next_probe_at = $3 WHERE dial_gate.cause <> $1 AND dial_gate.cause <> 'silence'`,
    [cause, new Date(now), new Date(now + probePauseMs(cause, settings.timing))],
  );
  await raiseAlert(db, {
    kind: 'dialing_held',
    subject: cause,
    message: `Dialing is held back. ${GATE_CAUSES[cause]}`,
  });
}

export async function scheduleProbe(db: Db, at: Date): Promise<void> {
  await rows(db, 'UPDATE dial_gate SET next_probe_at = $1', [at]);
}

/** What an accepted dial disproves. The other two causes accept every dial. */
export const REFUSALS = (Object.keys(GATE_CAUSES) as GateCause[]).filter(
  (cause) => cause !== 'silence' && cause !== 'turned_away',
);

/** Opens the gate if it is closed for one of these causes. */
export async function openGate({ db, notices, log }: Context, disproved: GateCause[]): Promise<void> {
  const opened = await firstRow<{ cause: GateCause }>(
    db,
    'DELETE FROM dial_gate WHERE cause = ANY ($1) RETURNING cause',
    [disproved],
  );
  if (!opened) return;
  // A limit is met again and again while it is set too high. Its alert stays open, so that it is told once.
  const mended = Object.keys(GATE_CAUSES).filter((cause) => !cause.includes('limit'));
  for (const subject of mended) await clearAlert(db, { kind: 'dialing_held', subject });
  log.info({ cause: opened.cause }, 'dialing goes on');
  notices.publish({ about: 'anything' });
}
