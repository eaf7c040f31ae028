import type { Speech } from '../telnyx/commands';
import { type CallDefinition, textsIn, writtenIn } from './call-definition';
import { baseOf, languageName, languageTag } from './language-names';
import { languageNamed, phraseByLanguage, type Phrases, voiceIn } from './languages';
import type { Prompt } from './prompts';
import { fill, isSsml, type Values } from './template';
import {
  type ByLanguage,
  defaultLanguage,
  type Wording,
  wordingFor,
  wordingIn,
  wordingProblem,
  wordingsIn,
} from './wording';

type Voiced = Pick<CallDefinition, 'voice' | 'language'>;

/** A single `voice` is the default language's. */
function chosenVoice(campaign: Voiced, language: string): string | undefined {
  const { voice } = campaign;
  if (typeof voice !== 'string') return voice && wordingIn(voice, language)?.words;
  return baseOf(language) === baseOf(defaultLanguage(campaign)) ? voice : undefined;
}

function spoken(campaign: Voiced, { words, language }: Wording<Prompt>, values: Values): Speech {
  if (typeof words !== 'string')
    return 'media' in words
      ? { mediaName: words.media, secs: words.secs }
      : { audioUrl: words.audio, secs: words.secs };
  const known = languageNamed(language);
  return {
    text: fill(words, values),
    ssml: isSsml(words),
    voice: chosenVoice(campaign, language) ?? voiceIn(known ?? languageNamed(defaultLanguage(campaign))),
    language: campaign.language && known,
  };
}

/** A prompt as one row hears it: in its language, with a voice to match. */
export const speechOf = (
  campaign: Voiced,
  written: ByLanguage<Prompt>,
  values: Values,
  filling = values,
): Speech => spoken(campaign, wordingFor(campaign, written, values), filling);

/** One of the call's own phrases, in the language of the rest of the call if there are words for that. */
export function phraseOf(
  campaign: Voiced & Partial<Pick<CallDefinition, 'phrases'>>,
  name: keyof Phrases,
  language: string,
  values: Values,
): Speech {
  const usual = defaultLanguage(campaign);
  const written = campaign.phrases?.[name];
  const own =
    written &&
    Object.fromEntries(wordingsIn<Prompt>(written).map(([tag = baseOf(usual), said]) => [tag, said]));
  const [wording] = [language, usual].flatMap((tag) =>
    [own ?? {}, phraseByLanguage(name)].flatMap((map) => wordingIn<Prompt>(map, tag) ?? []),
  );
  return spoken(campaign, wording as Wording<Prompt>, values);
}

/** The maps by language that lack the default's words, or a voice to say theirs. */
export function languageMistakes(definition: CallDefinition): { path: string[]; message: string }[] {
  const prompts = writtenIn(definition);
  const mute = prompts.flatMap(([field, written]) =>
    wordingsIn(written).flatMap(([name, said]) => {
      const tag = name && typeof said === 'string' && languageTag(name);
      if (!tag || languageNamed(tag) || chosenVoice(definition, tag)) return [];
      return {
        field: `${field}.${name}`,
        message: `needs a voice that speaks ${languageName(tag)}: add voice: {${name}: ...}, or use audio`,
      };
    }),
  );
  const incomplete = [...prompts, ...textsIn(definition)].flatMap(([field, written]) => {
    const message = wordingProblem(definition, written);
    return message ? { field, message } : [];
  });
  return [...incomplete, ...mute].map(({ field, message }) => ({ path: field.split('.'), message }));
}
