import type { Language } from '../../../../conversation/languages';
import { optionsOf } from '../../../ui/filters';
import { languageName } from '../../../ui/languages';
import { useValue } from '../draft';
import { ColumnSelect, OpenSelect } from '../fields/choice';
import { ListField } from '../fields/list-field';
import { More } from '../fields/more';
import { baseOf } from '../model/values';

const VOICED: Language[] = [
  ...(['en-US', 'en-GB', 'en-AU', 'en-IN', 'nl-NL', 'fr-FR', 'fr-CA', 'de-DE', 'it-IT', 'pl-PL'] as const),
  ...(['pt-BR', 'pt-PT', 'es-US', 'es-ES', 'es-MX'] as const),
];

/** A call in one of these needs a recording, or a voice named for it. */
const UNVOICED =
  'am ar bn cs da el fa fi fil gu he hi hmn ht hu hy id ja km ko lt ne no pa ro ru sk so sq sr sv sw ta th tr uk ur vi yue zh';

export function Languages() {
  const [language, column, translations] = [
    useValue('language'),
    useValue('language_column'),
    useValue('translations'),
  ];
  const tags = [...new Set([...VOICED.map(baseOf), ...UNVOICED.split(' ')])].filter(
    (tag) => tag !== baseOf(language),
  );
  const others = tags.toSorted((a, b) => languageName(a).localeCompare(languageName(b)));
  return (
    <More title="Languages" inUse={!!(language || column)}>
      <div class="fields">
        <OpenSelect
          name="language"
          label="Main language"
          hint="Of the voice, and of set phrases like its goodbye."
          options={{
            '': 'English',
            ...optionsOf([...VOICED, ...(language ? [language] : [])], languageName),
          }}
        />
        <ColumnSelect
          name="language_column"
          label="Column with each person’s language"
          hint="A cell may say es, Spanish or Español."
          none="None: one language for all"
        />
      </div>
      {(column || translations.length > 0) && (
        <ListField
          name="translations"
          label="Other languages"
          hint="Each message below gets a box for each. Where one is empty, the main language is used."
          options={optionsOf(others, languageName)}
          show={languageName}
        />
      )}
    </More>
  );
}
