import { advanceContacts, lockContacts } from '../../campaigns/contact-progress';
import { openQuestions } from '../../campaigns/questions';
import { changeContacts, claimDue, type ContactChange } from '../../campaigns/queue';
import { lockFunds } from '../../ledger/postings';
import { ratesFor } from '../../ledger/rates';
import { acquaintancesOf, insertTexts } from '../../messages/campaign-texts';
import { isSending, type SendingText } from '../../messages/outgoing';
import { type Pace, roomOf } from '../../messages/pace';
import type { Tx } from '../../platform/db';
import { type Outlook, prospectOf, usableSenders } from '../outlook';
import { planTexts, type TextTerms } from './batch';

export interface StartedTexts {
  texts: SendingText[];
  /** Why no more were started. With 'passed_over', the contacts that were claimed had to be closed or put off. */
  end: 'paced' | 'empty' | 'passed_over' | 'holds' | 'funds';
}

/** So that a run of contacts who may not be texted is got through quickly, even by a slow number. */
const SPARE_CONTACTS = 20;

/** Claims a campaign's due contacts, holds the funds, and inserts their texts as being sent. */
export async function startTexts(
  tx: Tx,
  outlook: Outlook,
  given: Pick<TextTerms, 'share' | 'paces' | 'probing' | 'timing'>,
): Promise<StartedTexts> {
  const { campaign, now } = outlook;
  const { tenantId } = campaign;
  const open = outlook.queues.filter(
    (queue) => queue.channel === 'text' && prospectOf(outlook, queue).when === 'now',
  );
  if (open.length === 0) return { texts: [], end: 'empty' };
  const room = usableSenders(outlook).reduce(
    (sum, from) => sum + roomOf(given.paces.get(from) as Pace, now),
    0,
  );
  if (room === 0) return { texts: [], end: 'paced' };

  const limit = Math.min(given.share, room) + SPARE_CONTACTS;
  const contacts = await claimDue(tx, campaign, open, limit, now);
  const phones = contacts.map(({ phone }) => phone);
  const rates = await ratesFor(tx, tenantId, phones);
  const acquaintances = await acquaintancesOf(tx, tenantId, phones);
  const questions = campaign.definition.replies
    ? await openQuestions(tx, tenantId, phones, given.timing)
    : [];
  const { available, held } = await lockFunds(tx, tenantId);
  const batch = planTexts(contacts, { ...outlook, ...given, rates, acquaintances, questions, available });

  const texts = (await insertTexts(tx, campaign, batch.texts)).filter(isSending);
  const texting = new Set(texts.map(({ line }) => line as number));
  await changeContacts(tx, campaign, [
    ...batch.changes,
    ...[...texting].map((line): ContactChange => ({ line, state: 'texting' })),
  ]);
  const unsent = batch.texts.map(({ line }) => line).filter((line) => !texting.has(line));
  if (unsent.length > 0) await advanceContacts(tx, campaign, await lockContacts(tx, campaign.id, unsent));

  if (batch.outOfFunds) return { texts, end: held > 0 || texts.length > 0 ? 'holds' : 'funds' };
  const dealtWith = batch.texts.length + batch.changes.length;
  if (dealtWith < contacts.length) return { texts, end: 'paced' };
  return { texts, end: contacts.length < limit ? 'empty' : 'passed_over' };
}
