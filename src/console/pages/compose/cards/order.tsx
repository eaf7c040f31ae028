import { useFormContext, useWatch } from 'react-hook-form';
import { optionsOf } from '../../../ui/filters';
import { NumberField, SelectField } from '../../../ui/forms/fields';
import { Card } from '../../../ui/page';
import { RETRIED } from '../../campaign/script-words';
import { useValue } from '../draft';
import { DurationField } from '../fields/duration-field';
import { ListField } from '../fields/list-field';
import { More } from '../fields/more';
import { Rows } from '../fields/rows';
import { Texted } from '../fields/words';
import { type Move, newMove, type Values } from '../model/values';
import { TextUnreached } from './text';

export function OrderCard() {
  const [by, times] = [useValue('by'), useValue('repeat.times')];
  const { getValues } = useFormContext<Values>();
  const sequence = (
    <>
      <Sequence />
      <Until />
      <div class="fields">
        <NumberField
          name="repeat.times"
          label="Rounds"
          hint="How often to go through all of it. Empty means once."
          min={1}
          max={10}
        />
        {times !== null && <DurationField name="repeat.every" label="Time between rounds" />}
      </div>
    </>
  );
  return (
    <Card title="Order and retries" about="What happens when someone does not answer.">
      <div class="body stack">
        {by === 'both' && sequence}
        {by !== 'text' && <Retries />}
        {by === 'call' && <TextUnreached />}
        {by !== 'both' && (
          <More
            title="Keep trying until they answer"
            inUse={getValues('sequence').length > 0 || getValues('until') !== 'reached' || times !== null}
          >
            {sequence}
          </More>
        )}
      </div>
    </Card>
  );
}

function Sequence() {
  const [by, moves] = [useValue('by'), useValue('sequence')];
  const own = by === 'text' ? 'text' : 'call';
  return (
    <Rows
      name="sequence"
      legend="Sequence"
      hint="Each person goes through it from the top, and leaves it once they are done."
      titleOf={(index) => `Turn ${index + 1}`}
      add={{
        ...(by !== 'text' && { 'Add a call': () => newMove('call') }),
        ...(by !== 'call' && {
          'Add a text': () => newMove(moves.some(({ kind }) => kind === 'text') ? 'other_text' : 'text'),
        }),
        ...(moves.length > 0 && { 'Add a wait': () => newMove('wait') }),
      }}
      ordered
    >
      {(name) => <MoveFields name={name} only={by === 'both' ? undefined : own} />}
    </Rows>
  );
}

function MoveFields({ name, only }: { name: string; only: 'call' | 'text' | undefined }) {
  const kind: Move['kind'] = useWatch({ name: `${name}.kind` });
  const options = {
    ...(only !== 'text' && { call: 'Call' }),
    ...(only !== 'call' && { text: 'Send the text', other_text: 'Send another text' }),
    wait: 'Wait',
  };
  return (
    <>
      <div class="fields">
        <SelectField name={`${name}.kind`} label="What to do" options={options} />
        {kind === 'wait' && <DurationField name={`${name}.wait`} label="How long" />}
      </div>
      {kind === 'other_text' && <Texted name={`${name}.text`} label="Its words" rows={2} />}
    </>
  );
}

const UNTIL = {
  reached: 'They have been reached',
  answer: 'They have given any answer',
  some: 'They have given one of some answers',
};

function Until() {
  const [until, replies, keys, flow, style] = [
    useValue('until'),
    useValue('replies'),
    useValue('keys'),
    useValue('flow'),
    useValue('style'),
  ];
  const recording =
    style === 'steps' ? flow.flatMap((step) => (step.kind === 'keys' ? step.keys : [])) : keys;
  const answers = [...replies.map(({ answer }) => answer), ...recording.map(({ record }) => record)];
  return (
    <div class="fields">
      <SelectField name="until" label="A person is done when" options={UNTIL} />
      {until === 'some' && (
        <ListField
          name="until_answers"
          label="Those answers"
          options={optionsOf(answers.map((one) => one.trim()).filter(Boolean), String)}
        />
      )}
    </div>
  );
}

function Retries() {
  const attempts = useValue('retry.max_attempts');
  return (
    <>
      <NumberField
        name="retry.max_attempts"
        label="Attempts"
        hint="The most times that a call is tried, at each number."
        min={1}
        max={10}
        required
      />
      {attempts !== 1 && (
        <More title="How long to wait before trying again">
          <small>A call that ends in a way that has no time here is not tried again.</small>
          <div class="fields waits">
            {Object.entries(RETRIED).map(([outcome, words]) => (
              <DurationField key={outcome} name={`retry.after.${outcome}`} label={`After ${words}`} />
            ))}
          </div>
        </More>
      )}
    </>
  );
}
