import { parsePhoneNumberFromString } from 'libphonenumber-js/max';
import { clearAlert, raiseAlert } from '../platform/alerts';
import { type Db, lock, rows, type Tx } from '../platform/db';
import type { Timing } from '../platform/timing';
import { type Explanation, SENDER_FAULTS, senderFaultOf } from './causes';
import type { OutgoingText } from './outgoing';

// A fault of the account holds a sending number's texts. One of them is let through now and then as a probe, and the
// first that gets past the fault frees the rest.

export interface HeldSender extends Explanation {
  id: number;
  tenantId: string;
  phone: string;
  /** Empty unless only the texts to one country are held. */
  country: string;
  since: Date;
  probes: number;
  triedAt: Date;
}

/** Telnyx may bill a probe that it takes and then fails, so the pause between those doubles this often. */
const MAX_DOUBLINGS = 5;

const SELECT_HELD = `SELECT id, tenant_id AS "tenantId", phone, country, cause, reason, since, probes, tried_at AS "triedAt"
  FROM held_senders`;

export const heldSendersOf = (db: Db, tenantId: string): Promise<HeldSender[]> =>
  rows(db, `${SELECT_HELD} WHERE tenant_id = $1`, [tenantId]);

export const heldSendersAmong = (db: Db, tenantIds: string[]): Promise<HeldSender[]> =>
  rows(db, `${SELECT_HELD} WHERE tenant_id = ANY ($1)`, [tenantIds]);

/** Nobody else changes them until the transaction ends. Take this before the wallet. */
export async function lockHeldSenders(tx: Tx, tenantId: string): Promise<HeldSender[]> {
  await lock(tx, `held senders of ${tenantId}`);
  return heldSendersOf(tx, tenantId);
}

function countryOf(phone: string): string {
  const number = parsePhoneNumberFromString(phone);
  return number?.country ?? `+${number?.countryCallingCode ?? ''}`;
}

type Parties = Pick<OutgoingText, 'from' | 'to'>;

const covers = (held: HeldSender, { from, to }: Parties): boolean =>
  held.phone === from && (!held.country || held.country === countryOf(to));

/** Puts the first text that waits for each of these back in line. */
async function offerProbes(tx: Tx, due: HeldSender[]): Promise<void> {
  for (const { id, tenantId } of due) {
    await rows(
      tx,
      `UPDATE outgoing_texts SET waits_for = NULL WHERE id = (
         SELECT id FROM outgoing_texts WHERE state = 'queued' AND tenant_id = $1 AND waits_for = $2
         ORDER BY kind = 'campaign', due_at LIMIT 1 FOR UPDATE SKIP LOCKED
       )`,
      [tenantId, id],
    );
  }
}

export function nextProbeAt(held: HeldSender, { probeMs }: Timing): number {
  const doublings = senderFaultOf(held)?.showsLate ? Math.min(held.probes, MAX_DOUBLINGS) : 0;
  return held.triedAt.getTime() + probeMs * 2 ** doublings;
}

/** A tenant's held numbers while its texts are admitted. Each that is due for a probe lets one text through. */
export interface Probing {
  holdOn(text: Parties): HeldSender | undefined;
  send(text: Parties): void;
  save(tx: Tx): Promise<void>;
}

export async function beginProbing(tx: Tx, tenantId: string, timing: Timing): Promise<Probing> {
  const all = await lockHeldSenders(tx, tenantId);
  const due = all.filter((held) => nextProbeAt(held, timing) <= Date.now());
  await offerProbes(tx, due);
  const probed: HeldSender[] = [];
  return {
    holdOn: (text) =>
      all.find((held) => covers(held, text) && (!due.includes(held) || probed.includes(held))),
    send: (text) => void probed.push(...all.filter((held) => covers(held, text))),
    async save(tx) {
      for (const { id } of probed)
        await rows(tx, 'UPDATE held_senders SET probes = probes + 1, tried_at = $2 WHERE id = $1', [
          id,
          new Date(),
        ]);
    },
  };
}

function showsMended(held: HeldSender, text: OutgoingText): boolean {
  if (!text.sentAt || text.sentAt <= held.since || !covers(held, text)) return false;
  if (text.state === 'delivered' || text.state === 'unconfirmed') return true;
  // A fault that first showed in a report may be of any kind, and Telnyx took that text too.
  return text.state === 'sent' && text.returnedAs.length === 0 && !senderFaultOf(held)?.showsLate;
}

/** Holds and frees a tenant's sending numbers by what has just become of these texts. Returns those freed. */
export async function learnFrom(tx: Tx, tenantId: string, texts: OutgoingText[]): Promise<string[]> {
  const turnedAway = texts.filter(senderFaultOf);
  if (turnedAway.length === 0 && (await heldSendersOf(tx, tenantId)).length === 0) return [];
  const mended = (await lockHeldSenders(tx, tenantId)).filter((held) =>
    texts.some((text) => showsMended(held, text)),
  );
  for (const held of mended) await freeSender(tx, held);
  for (const text of turnedAway) await holdSender(tx, text as OutgoingText & Explanation);
  return mended.map(({ phone }) => phone);
}

const alertOf = ({ tenantId, phone, country }: Pick<HeldSender, 'tenantId' | 'phone' | 'country'>) => ({
  kind: 'texts_held' as const,
  subject: `${tenantId} ${phone} ${country}`.trim(),
});

async function holdSender(tx: Tx, text: OutgoingText & Explanation): Promise<void> {
  const { tenantId, from: phone, cause, reason } = text;
  const fault = SENDER_FAULTS[cause];
  const country = fault?.byCountry ? countryOf(text.to) : '';
  const news = await rows(
    tx,
    `INSERT INTO held_senders AS held (tenant_id, phone, country, cause, reason, since, tried_at)
     VALUES ($1, $2, $3, $4, $5, $6, $6)
     ON CONFLICT (tenant_id, phone, country) DO UPDATE SET cause = $4, reason = $5, since = $6, probes = 0, tried_at = $6
     WHERE held.cause <> $4 RETURNING id`,
    [tenantId, phone, country, cause, reason, new Date()],
  );
  if (news.length === 0) return;
  const alert = alertOf({ tenantId, phone, country });
  // Alerts are logged, and logs hold no whole number.
  const which = `Texts${country && ` to ${country}`} from tenant ${tenantId}'s number ending in ${phone.slice(-4)}`;
  await clearAlert(tx, alert);
  await raiseAlert(tx, {
    ...alert,
    message: `${which} are held. ${reason} ${fault?.mend} They will then go out by themselves.`,
  });
}

/** The texts that waited for it are back in line with this. */
export async function freeSender(tx: Tx, held: HeldSender): Promise<void> {
  await rows(tx, 'DELETE FROM held_senders WHERE id = $1', [held.id]);
  await clearAlert(tx, alertOf(held));
}
