import { useController } from 'react-hook-form';
import { languageName } from '../../../ui/languages';
import { useValue } from '../draft';
import { baseOf } from '../model/values';
import { AudioAddress, AudioUpload } from './audio';
import { TemplateBox } from './template-box';
import { TextSizeNote } from './text-size';

interface WordsProps {
  name: string;
  label: string;
  hint?: string;
  rows?: number;
  placeholder?: string;
  names?: string[];
}

interface Translation {
  name: string;
  label: string;
  /** Undefined for the campaign's own language. */
  tag: string | undefined;
}

/** The name and the label of a field in each of the campaign's languages, its own first. */
export function useTranslations({ name, label }: Pick<WordsProps, 'name' | 'label'>): Translation[] {
  const [tags, own] = [useValue('translations'), baseOf(useValue('language'))];
  return [undefined, ...tags].map((tag) => ({
    name: `${name}.${tag ?? 'main'}`,
    label: tags.length > 0 ? `${label} (${languageName(tag ?? own)})` : label,
    tag,
  }));
}

/** Something that the call says: words for the voice, or audio. */
export function Spoken({ hint, ...field }: WordsProps) {
  return (
    <div class="translations">
      {useTranslations(field).map(({ tag, ...one }) => (
        <SpokenOnce key={one.name} {...field} {...one} hint={tag ? undefined : hint} />
      ))}
    </div>
  );
}

const KINDS = { words: 'Spoken', upload: 'A recording', address: 'Audio on the web' };

function SpokenOnce({ name, label, ...box }: WordsProps) {
  const { field } = useController({ name: `${name}.kind`, defaultValue: 'words' });
  function choose(kind: string): void {
    field.onChange(kind);
    // The list is made anew with the field that it chooses.
    setTimeout(() => document.getElementsByName(field.name)[0]?.focus());
  }
  const tools = (
    <select
      class="small"
      name={field.name}
      aria-label={`Kind of ${label}`}
      value={field.value}
      onChange={(event) => choose(event.currentTarget.value)}
    >
      {Object.entries(KINDS).map(([kind, words]) => (
        <option value={kind}>{words}</option>
      ))}
    </select>
  );
  if (field.value === 'upload') return <AudioUpload name={name} label={label} tools={tools} />;
  if (field.value === 'address') return <AudioAddress name={name} label={label} tools={tools} />;
  return <TemplateBox name={`${name}.text`} label={label} tools={tools} {...box} />;
}

/** Something that is texted, with a count of its parts. */
export function Texted({ hint, first = false, ...field }: WordsProps & { first?: boolean }) {
  return (
    <div class="translations">
      {useTranslations(field).map(({ name, label, tag }) => (
        <TemplateBox
          key={name}
          {...field}
          name={`${name}.text`}
          label={label}
          hint={
            <>
              <TextSizeNote name={`${name}.text`} tag={tag} first={first} /> {!tag && hint}
            </>
          }
        />
      ))}
    </div>
  );
}
