import { Smartphone } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { useFormContext } from 'react-hook-form';
import type { Page } from '../../../api/paging';
import type { CampaignContact, CampaignReport } from '../../../api/routes/campaigns';
import { ApiError, sendOnce } from '../../data/client';
import { LIVE_MS, useGet } from '../../data/hooks';
import { DialogButton } from '../../ui/dialog';
import { phoneNumber, sentence, words } from '../../ui/format';
import { Choices, TextField } from '../../ui/forms/fields';
import { useDraft, useValue } from './draft';
import { campaignOf } from './model/to-campaign';
import type { Values } from './model/values';
import { revealMistakes, showMistakes } from './show-mistakes';

/** Sends the campaign, as it stands, to the writer's own phone. */
export function TestButton() {
  const [form, { form: draft, firstRow }, by] = [useFormContext<Values>(), useDraft(), useValue('by')];
  const [phone, setPhone] = useState('');
  async function test(choices: { to: string; by: string }): Promise<CampaignReport> {
    setPhone(choices.to);
    const campaign = campaignOf({ ...form.getValues(), name: form.getValues('name') || 'a draft' });
    try {
      return await sendOnce('/compose/test', {
        ...choices,
        campaign,
        tenant: draft.tenant,
        values: firstRow,
      });
    } catch (error) {
      if (!(error instanceof ApiError) || error.objections.every(({ field }) => field in choices))
        throw error;
      showMistakes(form, error);
      revealMistakes();
      throw new Error('The campaign is not ready. Go back, and mend what is marked in the form.', {
        cause: error,
      });
    }
  }
  return (
    <DialogButton
      label="Send a test"
      icon={Smartphone}
      title="Try it on your own phone"
      confirm="Send the test"
      values={{ to: phone, by: by === 'text' ? 'text' : 'call' }}
      act={test}
      result={({ id }) => <TestResult id={id} />}
    >
      <TextField type="tel" name="to" label="Your phone number" autocomplete="tel" required />
      {by === 'both' && (
        <Choices name="by" label="Try" inline options={{ call: 'The call', text: 'The text' }} />
      )}
      <small>
        It goes out at once, with the first person’s values, and is charged as usual. Its keys and replies are
        real, so opting out puts your number on the do-not-call list.
      </small>
    </DialogButton>
  );
}

function TestResult({ id }: { id: string }) {
  const waiting = useGet<CampaignReport>(`/campaigns/${id}`, LIVE_MS).data?.waiting;
  const [row] = useGet<Page<CampaignContact>>(`/campaigns/${id}/contacts`, LIVE_MS).data?.data ?? [];
  const news = row?.outcome
    ? [
        words(row.outcome),
        row.answer && `Your answer was “${row.answer}”`,
        row.reason && sentence(row.reason),
      ]
    : [
        row?.phone ? `It is on its way to ${phoneNumber(row.phone)}` : 'It is on its way',
        waiting && sentence(waiting.why),
      ];
  return <p role="status">{news.filter(Boolean).map((one) => `${one?.replace(/\.$/, '')}. `)}</p>;
}
