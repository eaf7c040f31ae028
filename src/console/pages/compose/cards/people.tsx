import { FileSpreadsheet, Upload } from 'lucide-preact';
import { useId } from 'preact/hooks';
import { useFormContext, useFormState } from 'react-hook-form';
import type { Page } from '../../../../api/paging';
import type { ListReport } from '../../../../api/routes/lists';
import { withQuery } from '../../../data/client';
import { useGet } from '../../../data/hooks';
import { optionsOf } from '../../../ui/filters';
import { counted, when } from '../../../ui/format';
import { Checkbox, Choices, TextField } from '../../../ui/forms/fields';
import { Notes } from '../../../ui/forms/notes';
import { CountryField, countryOptions, ENCODINGS } from '../../../ui/forms/reading';
import { Card } from '../../../ui/page';
import { Loading, Notice } from '../../../ui/states';
import type { Contacts } from '../contacts';
import { useDraft, useValue } from '../draft';
import { ColumnSelect, OpenSelect } from '../fields/choice';
import { Conditions } from '../fields/conditions';
import { FileInput } from '../fields/file-input';
import { ListField } from '../fields/list-field';
import { More } from '../fields/more';
import { inFormsWords } from '../model/mistakes';
import { Preview } from './preview';

export function PeopleCard({ contacts }: { contacts: Contacts }) {
  const { preview, shown, upload } = contacts;
  const { tenant, file } = useDraft().form;
  const lists = useGet<Page<ListReport>>(withQuery('/lists', { tenant, limit: 1000 })).data?.data ?? [];
  const [source, id, abroad] = [useValue('source'), useValue('id_column'), useValue('allow_countries')];
  const list = useValue('list');
  // There is no preview until it is clear which column has the numbers.
  const { columns = [] } =
    shown ?? (source === 'file' ? file : lists.find(({ name }) => name === list)) ?? {};
  return (
    <Card title="People" about="Who is reached. The other columns can be used in the words.">
      <div class="body stack">
        <Choices
          name="source"
          label="Take them from"
          inline
          options={{ file: 'A file', list: 'A saved list' }}
        />
        {source === 'file' ? <ContactFile contacts={contacts} /> : <SavedList lists={lists} />}
        <div class="fields">
          <CountryField unset="None: all numbers have a +" />
          <ListField
            name="phone_column"
            label="Phone columns"
            hint="With several, a person’s numbers are tried in this order."
            {...(columns.length > 0 && { options: optionsOf(columns, String) })}
            placeholder={shown ? `${shown.phone_column} (found by itself)` : 'Found by itself'}
          />
        </div>
        <More title="More about the list" inUse={!!id || abroad.length > 0 || upload.isError}>
          {source === 'file' && <Reading contacts={contacts} />}
          <div class="fields">
            <ColumnSelect
              name="id_column"
              label="Column with your own id"
              hint="It lets you update the list after the launch."
              none="None"
            />
            <ListField
              name="allow_countries"
              label="Other countries to allow"
              hint="Numbers abroad are left out unless their country is here."
              options={countryOptions()}
            />
          </div>
          <Checkbox name="include_hidden_rows" label="Include rows that are hidden in Excel" />
        </More>
        {preview.error && preview.isEnabled && (
          <Notice tone="bad">{inFormsWords(preview.error.message)}</Notice>
        )}
      </div>
      {upload.isPending || preview.isLoading ? <Loading /> : shown && <Preview preview={shown} />}
    </Card>
  );
}

function ContactFile({ contacts: { upload } }: { contacts: Contacts }) {
  const [id, { file }, named] = [useId(), useDraft().form, useValue('file_name')];
  const { error } = useFormContext().getFieldState('contacts', useFormState({ name: 'contacts' }));
  const name = upload.variables?.name ?? file?.name;
  const mistake = upload.error?.message ?? error?.message;
  return (
    <div class="field">
      <div class="drop">
        {name ? <FileSpreadsheet /> : <Upload />}
        <strong>{name ?? `Choose ${named || 'a file'}, or drop it here`}</strong>
        <small>
          {file && !upload.isError
            ? `As it was at ${when(file.uploaded_at)}. If it has changed since, choose it again.`
            : 'A CSV or Excel file with a column of phone numbers.'}
        </small>
        <FileInput
          name="contacts"
          aria-label="Contact file"
          aria-invalid={!!mistake}
          aria-describedby={`${id}-notes`}
          onChosen={upload.mutate}
        />
      </div>
      <Notes id={id} mistake={mistake} />
    </div>
  );
}

function Reading({ contacts: { readAgain } }: { contacts: Contacts }) {
  const [{ file }, { setError }] = [useDraft().form, useFormContext()];
  const sheets = file?.sheet ? [file.sheet, ...file.other_sheets] : [];
  function read(): void {
    if (!readAgain() && file)
      setError('contacts', { message: 'Choose the file again, so that it is read this way.' });
  }
  return (
    <div class="fields">
      {sheets.length > 0 ? (
        <OpenSelect
          name="sheet"
          label="Excel sheet"
          options={{ '': 'The first', ...optionsOf(sheets, String) }}
          rules={{ onChange: read }}
        />
      ) : (
        <SheetName onEntered={read} />
      )}
      <OpenSelect name="encoding" label="CSV encoding" options={ENCODINGS} rules={{ onChange: read }} />
    </div>
  );
}

/** The name counts once it is whole, which is when the box is left. */
function SheetName({ onEntered }: { onEntered: () => void }) {
  const typed = useValue('sheet');
  return (
    <TextField
      name="sheet"
      label="Excel sheet"
      placeholder="The first"
      rules={{ onBlur: () => typed && onEntered() }}
    />
  );
}

function SavedList({ lists }: { lists: ListReport[] }) {
  const { tenant } = useDraft().form;
  const options = Object.fromEntries(
    lists.map(({ name, rows }) => [name, `${name} (${counted(rows, 'row')})`]),
  );
  return (
    <>
      <OpenSelect
        name="list"
        label="Saved list"
        options={{ '': 'Choose…', ...options }}
        hint={<a href={withQuery('/campaigns/lists', { tenant })}>Add or change saved lists</a>}
      />
      {useValue('list') && <Conditions name="where" legend="Only the rows where" />}
    </>
  );
}
