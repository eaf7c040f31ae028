import { baseOf, languageTag } from './language-names';

/** What a call says of its own accord. A campaign's `phrases` replace any of these. */
export interface Phrases {
  recorded: string;
  opted_out: string;
  transfer_failed: string;
  callback: string;
  introduction: string;
}

const PHRASES = {
  en: {
    introduction: 'Hello. This is an automated call from: {{caller}}.',
    recorded: 'Thank you. Goodbye.',
    opted_out: 'You will not be called again. Goodbye.',
    transfer_failed: 'Sorry, nobody is available to take your call. Goodbye.',
    callback: 'Hello. You had an automated call from: {{caller}}. To stop these calls, press {{key}}.',
  },
  de: {
    introduction: 'Guten Tag. Dies ist ein automatischer Anruf von: {{caller}}.',
    recorded: 'Vielen Dank. Auf Wiederhören.',
    opted_out: 'Sie werden nicht mehr angerufen. Auf Wiederhören.',
    transfer_failed: 'Leider ist gerade niemand erreichbar. Auf Wiederhören.',
    callback:
      'Guten Tag. Sie hatten einen automatischen Anruf von: {{caller}}. Wenn Sie keine weiteren Anrufe wünschen, drücken Sie die {{key}}.',
  },
  es: {
    introduction: 'Hola. Esta es una llamada automática de: {{caller}}.',
    recorded: 'Gracias. Adiós.',
    opted_out: 'No le volveremos a llamar. Adiós.',
    transfer_failed: 'Lo sentimos, no hay nadie disponible para atenderle. Adiós.',
    callback:
      'Hola. Recibió una llamada automática de: {{caller}}. Para no recibir más llamadas, marque {{key}}.',
  },
  fr: {
    introduction: 'Bonjour. Ceci est un appel automatique de : {{caller}}.',
    recorded: 'Merci. Au revoir.',
    opted_out: 'Nous ne vous appellerons plus. Au revoir.',
    transfer_failed: 'Désolés, personne ne peut prendre votre appel. Au revoir.',
    callback:
      'Bonjour. Vous avez reçu un appel automatique de : {{caller}}. Pour ne plus recevoir ces appels, appuyez sur le {{key}}.',
  },
  it: {
    introduction: 'Salve. Questa è una chiamata automatica da: {{caller}}.',
    recorded: 'Grazie. Arrivederci.',
    opted_out: 'Non riceverà altre chiamate. Arrivederci.',
    transfer_failed: 'Siamo spiacenti, al momento nessuno può rispondere. Arrivederci.',
    callback:
      'Salve. Ha ricevuto una chiamata automatica da: {{caller}}. Per non ricevere altre chiamate, prema {{key}}.',
  },
  nl: {
    introduction: 'Goedendag. Dit is een automatische oproep van: {{caller}}.',
    recorded: 'Dank u wel. Tot ziens.',
    opted_out: 'U wordt niet meer gebeld. Tot ziens.',
    transfer_failed: 'Er is helaas niemand beschikbaar. Tot ziens.',
    callback:
      'Goedendag. U bent automatisch gebeld door: {{caller}}. Wilt u niet meer gebeld worden, toets dan {{key}}.',
  },
  pl: {
    introduction: 'Dzień dobry. To jest połączenie automatyczne. Dzwoni: {{caller}}.',
    recorded: 'Dziękujemy. Do usłyszenia.',
    opted_out: 'Nie będziemy więcej dzwonić. Do widzenia.',
    transfer_failed: 'Przepraszamy, nikt nie może teraz odebrać. Do usłyszenia.',
    callback:
      'Dzień dobry. Z tego numeru dzwonił automat. Nadawca: {{caller}}. Aby zrezygnować z takich połączeń, naciśnij {{key}}.',
  },
  pt: {
    introduction: 'Olá. Esta é uma chamada automática de: {{caller}}.',
    recorded: 'Obrigada. Até logo.',
    opted_out: 'Não voltaremos a ligar. Até logo.',
    transfer_failed: 'Lamentamos, não há ninguém disponível para atender. Até logo.',
    callback:
      'Olá. Recebeu uma chamada automática de: {{caller}}. Para não receber mais chamadas, pressione {{key}}.',
  },
} satisfies Record<string, Phrases>;

/** Amazon Polly's standard voices. The first region of a language stands for the language alone. */
const VOICES = {
  'en-US': 'Joanna',
  'en-GB': 'Amy',
  'en-AU': 'Nicole',
  'en-IN': 'Raveena',
  'de-DE': 'Vicki',
  'es-US': 'Lupe',
  'es-ES': 'Lucia',
  'es-MX': 'Mia',
  'fr-FR': 'Lea',
  'fr-CA': 'Chantal',
  'it-IT': 'Bianca',
  'nl-NL': 'Lotte',
  'pl-PL': 'Ewa',
  'pt-BR': 'Camila',
  'pt-PT': 'Ines',
} satisfies Record<`${keyof typeof PHRASES}-${string}`, string>;

export type Language = keyof typeof VOICES;
export const LANGUAGES = Object.keys(VOICES) as Language[];

/** The language with a voice that `pl`, `pl_pl` or `Polish` names. A region that has none takes its language's first. */
export function languageNamed(name: string): Language | undefined {
  const tag = languageTag(name) ?? '';
  return (
    LANGUAGES.find((language) => language === tag) ??
    LANGUAGES.find((language) => baseOf(language) === baseOf(tag))
  );
}

export const voiceIn = (language: Language = 'en-US'): string => `AWS.Polly.${VOICES[language]}`;

/** One of the phrases, in every language that has it. */
export const phraseByLanguage = (name: keyof Phrases): Record<string, string> =>
  Object.fromEntries(Object.entries(PHRASES).map(([language, phrases]) => [language, phrases[name]]));
