import { MessageSquarePlus, PencilLine } from 'lucide-preact';
import { useLocation } from 'preact-iso/router';
import { useWatch } from 'react-hook-form';
import type { CampaignReport } from '../../../api/routes/campaigns';
import { sendLong } from '../../data/client';
import { DialogButton } from '../../ui/dialog';
import { optionsOf } from '../../ui/filters';
import { Choices, TextArea } from '../../ui/forms/fields';
import { Notice } from '../../ui/states';
import { onlyTexts } from './outcomes';

const WAYS = { call: 'Call', text: 'Text', both: 'Text, and call if it does not arrive' };

interface Values {
  by: keyof typeof WAYS;
  words: string;
  to: 'all' | 'reached' | 'answers';
  answers: string[];
}

/** What is said to a person is also left on a machine. */
function scriptOf({ by, words }: Values): object {
  const call = { message: words, voicemail: words, keys: { 9: { opt_out: true } } };
  return {
    call,
    text: { text: words },
    both: { ...call, text: words, sequence: ['text', { wait: '10m' }, 'call'] },
  }[by];
}

interface FollowUpProps {
  campaign: CampaignReport;
  /** The answers that people have given. */
  answers: string[];
  correction?: boolean;
}

export function FollowUp({ campaign, answers, correction = false }: FollowUpProps) {
  const { id, columns } = campaign;
  const { route } = useLocation();
  async function draft(values: Values): Promise<void> {
    const to = values.to === 'answers' ? { answers: values.answers } : values.to;
    const made = await sendLong<CampaignReport>('POST', `/campaigns/${id}/follow-up`, {
      campaign: scriptOf(values),
      to,
      correction,
    });
    route(`/campaigns/${made.id}`);
  }
  return (
    <DialogButton<Values, unknown>
      label={correction ? 'Correct' : 'Follow up'}
      icon={correction ? PencilLine : MessageSquarePlus}
      title={correction ? 'Correct what was said' : 'Follow up with new words'}
      confirm="Review"
      values={{ by: onlyTexts(campaign) ? 'text' : 'call', words: '', to: 'all', answers: [] }}
      fieldFor={(name) => name.replace(/^campaign\.(message|voicemail|text).*/, 'words')}
      act={draft}
    >
      {correction && (
        <Notice tone="warn">
          When you launch it, the old words stop for everyone, and calls that are up are hung up.
        </Notice>
      )}
      <TextArea
        name="words"
        label="New words"
        rows={4}
        hint={`You can fill in ${columns
          .slice(0, 8)
          .map((name) => `{{${name}}}`)
          .join(', ')}.`}
        required
      />
      <Choices name="by" label="Send them by" options={WAYS} inline />
      <Audience answers={answers} correction={correction} />
      <small>
        This makes a draft with the same numbers and hours. In a call, key 9 opts out. Nothing goes out until
        you launch it.
      </small>
    </DialogButton>
  );
}

function Audience({ answers, correction }: Omit<FollowUpProps, 'campaign'>) {
  const options = {
    all: 'Everyone',
    reached: correction ? 'Those who may have got the old words' : 'Those who were reached',
    ...(answers.length > 0 && { answers: 'Those who gave a certain answer' }),
  };
  return (
    <>
      <Choices name="to" label="To" options={options} />
      {useWatch({ name: 'to' }) === 'answers' && (
        <Choices
          name="answers"
          label="Answers"
          options={optionsOf(answers, String)}
          several
          inline
          required
        />
      )}
    </>
  );
}

export function Relatives({ campaign: { follows, follow_ups } }: { campaign: CampaignReport }) {
  return (
    <>
      {follows && (
        <Notice tone="info" action={<a href={`/campaigns/${follows.id}`}>See the first campaign</a>}>
          This is {follows.correction ? 'a correction of' : 'a follow-up to'} an earlier campaign.
        </Notice>
      )}
      {follow_ups.map(({ id, name, correction }) => (
        <Notice key={id} tone={correction ? 'warn' : 'info'}>
          It was {correction ? 'corrected' : 'followed up'} by <a href={`/campaigns/${id}`}>{name}</a>.
        </Notice>
      ))}
    </>
  );
}
