import { useFormContext } from 'react-hook-form';
import { TextField } from '../../../ui/forms/fields';
import { Card } from '../../../ui/page';
import { useValue } from '../draft';
import { ListField } from '../fields/list-field';
import { Rows } from '../fields/rows';
import { Texted } from '../fields/words';
import { hasWords, type Values } from '../model/values';

export function TextCard() {
  return (
    <Card title="Text" about="What people read, and how they can answer.">
      <div class="body stack">
        <Texted name="text" label="Text message" rows={4} first />
        <Replies />
      </div>
    </Card>
  );
}

/** For a campaign that calls, and texts only those whom its calls miss. */
export function TextUnreached() {
  const written = hasWords(useValue('text_unreached'));
  return (
    <>
      <Texted
        name="text_unreached"
        label="Text for those who are not reached"
        hint="Sent after the last attempt."
        placeholder="Optional"
        rows={2}
        first
      />
      {written && <Replies />}
    </>
  );
}

function Replies() {
  const { getValues } = useFormContext<Values>();
  const isItsOwn = (answer: string) =>
    getValues('replies').filter((other) => other.answer.trim() === answer.trim()).length === 1 ||
    'Another reply has this answer.';
  return (
    <Rows
      name="replies"
      legend="Replies"
      hint="A reply that matches is recorded as an answer. Any other goes to the inbox, and STOP always opts out."
      titleOf={(index) => `Reply ${index + 1}`}
      add={{ 'Add a reply': () => ({ answer: '', match: [], say: {} }) }}
    >
      {(row) => (
        <>
          <div class="fields">
            <ListField name={`${row}.match`} label="If they write" placeholder="Like yes, y, 1" commas />
            <TextField
              name={`${row}.answer`}
              label="Answer to record"
              placeholder="Like confirmed"
              required
              rules={{ validate: isItsOwn }}
            />
          </div>
          <Texted name={`${row}.say`} label="Text back" placeholder="Optional" />
        </>
      )}
    </Rows>
  );
}
