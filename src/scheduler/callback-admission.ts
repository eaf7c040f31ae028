import { ADMISSION_LOCK } from './admission/admit';
import { readClaimants } from './admission/claimants';
import { channelsOf } from './admission/sharing';
import type { Context } from '../context';
import { holdFunds } from '../ledger/call-charges';
import { lockFunds } from '../ledger/postings';
import { affordableSecs, type Rate, type Tariff, worstCase } from '../conversation/pricing';
import { ratesFor } from '../ledger/rates';
import { asJson, type Db, firstRow, lock, oneRow, rows, transaction, type Tx } from '../platform/db';
import { numberRefusal } from '../permission/dialable';
import { randomId } from '../platform/ids';
import type { Settings } from '../platform/settings';
import type { LegIds } from '../telnyx/events';
import { DEFAULT_TENANT, type Tenant } from '../tenants/tenants';
import { type Calling, callbackScript } from '../conversation/callback-script';
import { CALLBACK_DAYS, type Script, shortestLimitFor } from '../conversation/script';
import { recordFinding } from '../calls/store';

export type Incoming = LegIds & { controlId: string; from: string; to: string };

export interface Callback {
  id: string;
  /** Live, or turned away. One that was taken and has ended is neither. */
  state: 'live' | 'refused' | 'ended';
}

type Recipient = Pick<Tenant, 'id' | 'state' | 'maxChannels'> & {
  forward: string | null;
  campaign: Calling | null;
};
type Terms = { tariff: Tariff; timeLimitSecs: number } | { refusal: string };

const FREE: Rate = { perMinute: 0, firstSecs: 1, nextSecs: 1, perCall: 0, perTransfer: 0, perSms: 0 };

export function findCallback(db: Db, controlId: string): Promise<Callback | undefined> {
  return firstRow(
    db,
    `SELECT id, CASE WHEN settled_at IS NULL THEN 'live' WHEN outcome = 'rejected' THEN 'refused' ELSE 'ended' END AS state
     FROM calls WHERE control_id = $1 AND direction = 'inbound'`,
    [controlId],
  );
}

/** Gives an incoming leg its row, once: a live one with a channel and a hold, or a settled one that says why not. */
export function admitCallback({ db, settings }: Context, incoming: Incoming): Promise<Callback> {
  return transaction(db, async (tx) => {
    await lock(tx, ADMISSION_LOCK);
    const known = await findCallback(tx, incoming.controlId);
    if (known) return known;

    const tenant = await recipientOf(tx, incoming);
    // A call that we forwarded to one of our own numbers must not be forwarded again.
    const wanted = incoming.from !== incoming.to && tenant.forward;
    // The number may have been stored before callback numbers were checked.
    const forward = wanted && !numberRefusal(wanted) ? wanted : undefined;
    const script = callbackScript(tenant.campaign ?? undefined, forward, settings.timing);
    const terms = await termsFor(tx, tenant, incoming, script, settings);
    const id = randomId();
    const refused = 'refusal' in terms;
    const { tariff, timeLimitSecs } = refused ? { ...script, tariff: { main: FREE, transfers: {} } } : terms;
    const hold = worstCase(tariff, timeLimitSecs);
    const { from, to, controlId, legId, sessionId } = incoming;
    await rows(
      tx,
      `INSERT INTO calls (id, tenant_id, direction, phone, caller_id, control_id, leg_id, session_id, script, tariff, hold)
       VALUES ($1, $2, 'inbound', $3, $4, $5, $6, $7, $8, $9, $10)`,
      [
        id,
        tenant.id,
        from,
        to,
        controlId,
        legId,
        sessionId,
        asJson({ ...script, timeLimitSecs }),
        tariff,
        hold,
      ],
    );
    if (refused) await turnAway(tx, id, terms.refusal);
    else await holdFunds(tx, tenant.id, [{ callId: id, amount: hold }]);
    return { id, state: refused ? 'refused' : 'live' };
  });
}

/** The tenant whose number was rung, and its campaign that last called this phone from it. */
function recipientOf(tx: Tx, { from, to }: Incoming): Promise<Recipient> {
  return oneRow(
    tx,
    `SELECT id, state, max_channels AS "maxChannels", callback_number AS forward, (
       SELECT definition FROM calls JOIN campaigns ON campaigns.id = campaign_id
       WHERE phone = $1 AND caller_id = $2 AND calls.tenant_id = tenants.id AND placed
         AND admitted_at > now() - make_interval(days => $4)
       ORDER BY admitted_at DESC LIMIT 1
     ) AS campaign
     FROM tenants WHERE id = coalesce((SELECT tenant_id FROM tenant_numbers WHERE phone = $2), $3)`,
    [from, to, DEFAULT_TENANT, CALLBACK_DAYS],
  );
}

async function termsFor(
  tx: Tx,
  tenant: Recipient,
  { from, to }: Incoming,
  script: Script,
  settings: Settings,
): Promise<Terms> {
  const { forward } = script;
  if (!tenant.campaign && !forward) return { refusal: 'this number has not called them' };
  if (tenant.state !== 'active') return { refusal: `the tenant is ${tenant.state}` };
  if ((await freeChannels(tx, tenant, settings)) < (forward ? 2 : 1))
    return { refusal: 'no channel is free' };

  const rates = await ratesFor(tx, tenant.id, [to, from, forward ?? to]);
  const [main, onward] = [rates.get(to) ?? rates.get(from), forward ? rates.get(forward) : undefined];
  if (!main || (forward && !onward)) return { refusal: 'the tenant has no rate for this call' };
  const tariff = { main, transfers: forward && onward ? { [forward]: onward } : {} };
  const { available } = await lockFunds(tx, tenant.id);
  const leastSecs = shortestLimitFor(script, settings.timing);
  const timeLimitSecs = affordableSecs(tariff, available, leastSecs, script.timeLimitSecs);
  return timeLimitSecs ? { tariff, timeLimitSecs } : { refusal: "the tenant's balance does not cover it" };
}

/** A caller is on the line now, so a callback does not wait its turn behind campaigns. */
async function freeChannels(tx: Tx, tenant: Recipient, settings: Settings): Promise<number> {
  const claims = (await readClaimants(tx)).map((claimant) => ({
    tenantId: claimant.tenantId,
    channels: channelsOf(claimant),
  }));
  const inUse = (some: typeof claims): number => some.reduce((sum, { channels }) => sum + channels, 0);
  return Math.min(
    settings.RINGTRUE_MAX_CHANNELS - inUse(claims),
    (tenant.maxChannels ?? Infinity) - inUse(claims.filter(({ tenantId }) => tenantId === tenant.id)),
  );
}

async function turnAway(tx: Tx, callId: string, reason: string): Promise<void> {
  await recordFinding(tx, callId, { kind: 'withdrawn', leg: 'main', detail: reason });
  await rows(
    tx,
    `UPDATE calls SET settled_at = now(), revision = 1, outcome = 'rejected', reason = $2 WHERE id = $1`,
    [callId, reason],
  );
}
