import { useRef } from 'preact/hooks';
import { Field } from '../../ui/form';
import { Card } from '../../ui/page';
import { useTenants } from '../../ui/tenants';
import { Keys } from './keys';
import { LanguageField } from './language';

export function MessageCard({ columns, tenant }: { columns: string[]; tenant: string }) {
  const numbers = useTenants().find(({ id }) => id === tenant)?.numbers ?? [];
  const message = useRef<HTMLTextAreaElement>(null);
  const insert = (column: string): void => {
    const box = message.current;
    box?.setRangeText(`{{${column}}}`, box.selectionStart, box.selectionEnd, 'end');
    box?.focus();
  };
  return (
    <Card title="2. Message" about="What people hear, and what they can do about it.">
      <div class="body stack">
        <div class="fields">
          <Field label="Campaign name">
            <input name="name" required autocomplete="off" />
          </Field>
          <Field label="Call from" hint="One of your numbers, or several with commas between.">
            <input name="from" type="tel" list="own-numbers" placeholder="+12025550100" required />
          </Field>
          <datalist id="own-numbers">
            {numbers.map((number) => (
              <option key={number} value={number} />
            ))}
          </datalist>
        </div>
        <div class="fields">
          <Field
            label="Who is calling"
            hint="Said to anyone who calls back. Empty means the campaign's name."
          >
            <input name="caller_name" />
          </Field>
          <LanguageField />
        </div>
        <Field
          label="Message"
          hint="{{column}} is filled in from each row. With {{column|default}}, an empty cell gives the default."
        >
          <textarea ref={message} name="message" rows={4} required />
        </Field>
        {columns.length > 0 && (
          <div class="row" role="group" aria-label="Insert a column">
            <small>Insert</small>
            {columns.map((column) => (
              <button type="button" class="small" onClick={() => insert(column)}>
                {column}
              </button>
            ))}
          </div>
        )}
        <Field label="Voicemail" hint="Left after the beep. Leave it empty to hang up on machines.">
          <textarea name="voicemail" rows={2} />
        </Field>
        <Keys />
      </div>
    </Card>
  );
}
