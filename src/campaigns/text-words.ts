import { baseOf } from '../conversation/language-names';
import { valuesOf } from '../conversation/scripting';
import type { Words } from '../conversation/sequence-definition';
import { fill } from '../conversation/template';
import { wordingFor } from '../conversation/wording';
import { straightened } from '../messages/parts';
import type { Campaign } from './store';

/** Each keeps to the SMS alphabet, so that it makes no text dearer than its length does. */
const HOW_TO_STOP = new Map([
  ['en', 'Reply STOP to opt out.'],
  ['de', 'Zum Abmelden mit STOP antworten.'],
  ['es', 'Responda STOP para darse de baja.'],
  ['fr', 'Répondez STOP pour vous désabonner.'],
  ['it', 'Rispondi STOP per non ricevere altri SMS.'],
  ['nl', 'Antwoord STOP om u af te melden.'],
  ['pl', 'Rezygnacja: odpisz STOP.'],
  ['pt', 'Responda STOP para sair.'],
]);

/** A bus stop says nothing of opting out, and neither does a shouted STOP USING TAP WATER. */
const SAYS_HOW_TO_STOP =
  /\b(reply|text|txt|send|respond\w*|répond\w*|envoy\w*|env[ií]\w*|rispond\w*|invia\w*|antwoord|stuur|sende\w*|mit|odpisz|wy[sś]lij)\W+((with|back|con|com|met|the word)\W+)?stop\b|\bstop\W*(=|2 ?(end|stop|quit|opt)|to (opt|end|stop|quit|cancel|unsub)|au \d)/i;

/** A text as one row gets it. The first that a tenant sends someone says how to stop them. */
export function textTo(
  { definition, columns }: Pick<Campaign, 'definition' | 'columns'>,
  written: Words,
  cells: string[],
  { first }: { first: boolean },
): string {
  const values = valuesOf(columns ?? [], cells);
  const { words, language } = wordingFor(definition, written, values);
  const text = straightened(fill(words, values)).trim();
  if (!first || SAYS_HOW_TO_STOP.test(text)) return text;
  return `${text}\n${HOW_TO_STOP.get(baseOf(language)) ?? HOW_TO_STOP.get('en')}`;
}
