import type { Language } from '../../../conversation/languages';
import { Field } from '../../ui/form';

const LANGUAGES: Language[] = [
  'en-US',
  'en-GB',
  'en-AU',
  'en-IN',
  'nl-NL',
  'fr-FR',
  'fr-CA',
  'de-DE',
  'it-IT',
  'pl-PL',
  'pt-BR',
  'pt-PT',
  'es-US',
  'es-ES',
  'es-MX',
];
const names = new Intl.DisplayNames('en', { type: 'language', languageDisplay: 'standard' });

export function LanguageField() {
  return (
    <Field label="Language" hint="Of the voice, and of phrases like its goodbye.">
      <select name="language">
        {LANGUAGES.map((language) => (
          <option value={language}>{names.of(language)}</option>
        ))}
      </select>
    </Field>
  );
}
