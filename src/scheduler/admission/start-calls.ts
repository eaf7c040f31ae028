import { insertCalls } from '../../calls/admitted';
import { answersToCarry } from '../../calls/answers';
import { readBreakers, scheduleProbe } from '../../calls/circuit-breaker';
import { changeContacts, claimDue } from '../../campaigns/queue';
import { transferNumbers } from '../../conversation/call-definition';
import { holdFunds } from '../../ledger/call-charges';
import { lockFunds } from '../../ledger/postings';
import { ratesFor } from '../../ledger/rates';
import type { Tx } from '../../platform/db';
import { randomId } from '../../platform/ids';
import type { Settings } from '../../platform/settings';
import { type Outlook, prospectOf } from '../outlook';
import { planBatch } from './batch';
import { usesBrokenAudio } from '../../campaigns/broken-audio';

export interface Started {
  callIds: string[];
  /**
   * Why no more were started: the share is used, nobody else is due, the contacts that were claimed had to be closed or
   * put off, or the funds ran out, for now while other calls hold some or until a top-up. A single call may also use audio that is known to be broken.
   */
  end: 'share_used' | 'empty' | 'passed_over' | 'holds' | 'funds' | 'playback';
}

/** More than one, so that a run of contacts who may not be called is got through quickly. */
const SPARE_CONTACTS = 8;

/** Claims a campaign's due contacts, holds the funds, and inserts the rows that are the calls' channels. */
export async function startCalls(
  tx: Tx,
  outlook: Outlook,
  share: number,
  settings: Settings,
): Promise<Started> {
  const { campaign, now } = outlook;
  const { tenantId, definition } = campaign;
  if (await usesBrokenAudio(tx, campaign)) return { callIds: [], end: 'playback' };
  const open = outlook.queues.filter(
    (queue) => queue.channel === 'call' && prospectOf(outlook, queue).when === 'now',
  );
  const contacts = open.length > 0 ? await claimDue(tx, campaign, open, share + SPARE_CONTACTS, now) : [];
  if (contacts.length === 0) return { callIds: [], end: 'empty' };

  const phones = contacts.map(({ phone }) => phone);
  const breakers = await readBreakers(tx, phones);
  const rates = await ratesFor(tx, tenantId, [...phones, ...transferNumbers(definition)]);
  const lines = contacts.map(({ line }) => line);
  const carried = definition.flow && (await answersToCarry(tx, campaign.id, lines));
  const { available, held } = await lockFunds(tx, tenantId);
  const batch = planBatch(contacts, {
    ...outlook,
    breakers,
    share,
    rates,
    carried,
    available,
    held,
    settings,
  });

  const calls = batch.calls.map((call) => ({ ...call, id: randomId() }));
  await changeContacts(tx, campaign, batch.changes);
  for (const breaker of batch.probed) await scheduleProbe(tx, breaker);
  if (calls.length > 0) {
    await insertCalls(tx, campaign, settings.RINGTRUE_MAX_CHANNELS, calls);
    await holdFunds(
      tx,
      tenantId,
      calls.map(({ id, hold }) => ({ callId: id, amount: hold })),
    );
  }

  const callIds = calls.map(({ id }) => id);
  if (batch.outOfFunds) return { callIds, end: held > 0 || calls.length > 0 ? 'holds' : 'funds' };
  if (batch.changes.length === contacts.length && contacts.length < share + SPARE_CONTACTS)
    return { callIds, end: 'empty' };
  return {
    callIds,
    end: calls.length === share ? 'share_used' : batch.changes.length > 0 ? 'passed_over' : 'empty',
  };
}
