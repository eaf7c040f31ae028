import { useMutation } from '@tanstack/preact-query';
import { FileSpreadsheet, Upload } from 'lucide-preact';
import type { TargetedEvent } from 'preact';
import type { ContactsPreview } from '../../../api/routes/contacts';
import { send, withQuery } from '../../data/client';
import { Field, type Fields, fieldsOf } from '../../ui/form';
import { Card } from '../../ui/page';
import { Failure, Loading } from '../../ui/states';
import { readingOf } from './definition';
import { Preview } from './preview';

export function ContactsCard({ onColumns }: { onColumns: (columns: string[]) => void }) {
  const reading = useMutation({
    mutationFn: (fields: Fields) =>
      send<ContactsPreview>(
        'POST',
        withQuery('/contacts/preview', readingOf(fields)),
        fields.file('contacts'),
      ),
  });
  const read = ({ currentTarget: { form } }: TargetedEvent<HTMLInputElement>): void => {
    const fields = form && fieldsOf(form);
    onColumns([]);
    if (fields?.file('contacts').name)
      reading.mutate(fields, { onSuccess: ({ columns }) => onColumns(columns) });
    else reading.reset();
  };
  const fileName = reading.variables?.file('contacts').name;
  return (
    <Card title="1. Contacts" about="A CSV or Excel file with a column of phone numbers.">
      <div class="body stack">
        <div class="drop">
          {fileName ? <FileSpreadsheet /> : <Upload />}
          <strong>{fileName ?? 'Choose a file, or drop it here'}</strong>
          <small>
            {fileName
              ? 'Choose or drop another to replace it.'
              : 'Its other columns can be spoken in the message.'}
          </small>
          <input type="file" name="contacts" aria-label="Contact file" onChange={read} required />
        </div>
        <div class="fields">
          <Field label="Country" hint="For numbers without a +.">
            <input name="country" maxLength={2} placeholder="Like US or GB" onChange={read} />
          </Field>
          <Field label="Phone column">
            <input
              name="phone_column"
              placeholder={reading.data?.phone_column ?? 'Found by itself'}
              onChange={read}
            />
          </Field>
          <Field label="Excel sheet">
            <input name="sheet" placeholder="The first" onChange={read} />
          </Field>
          <Field label="CSV encoding">
            <input name="encoding" placeholder="utf-8" onChange={read} />
          </Field>
        </div>
        <label class="check">
          <input type="checkbox" name="include_hidden_rows" onChange={read} /> Also call rows that are hidden
          in Excel
        </label>
        <Failure error={reading.error} />
      </div>
      {reading.isPending && <Loading />}
      {reading.data && <Preview preview={reading.data} />}
    </Card>
  );
}
