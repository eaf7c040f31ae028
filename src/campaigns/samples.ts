import { callbackScript } from '../conversation/callback-script';
import { scriptFor, valuesOf } from '../conversation/scripting';
import { fill } from '../conversation/template';
import type { Timing } from '../platform/timing';
import type { Speech } from '../telnyx/commands';
import type { ContactResult } from './results';
import type { Campaign } from './store';

/** All that one contact may hear or read. */
export interface Sample {
  line: number;
  phone: string;
  message: string;
  voicemail: string | null;
  /** The rest, each with the words for when it goes out. */
  others: { when: string; text: string }[];
}

const said = (speech: Speech): string => ('text' in speech ? speech.text : '(audio)');

export function sampleOf(
  { definition, columns }: Pick<Campaign, 'definition' | 'columns'>,
  { line, phone, cells }: Pick<ContactResult, 'line' | 'phone' | 'cells'>,
  timing: Timing,
): Sample {
  const script = scriptFor(definition, columns ?? [], cells, timing);
  const spoken: Record<string, Speech | undefined> = {
    'To a call screener': script.introduction,
    'With no key pressed': script.reprompt,
    ...Object.fromEntries(Object.entries(script.keys).map(([digit, { say }]) => [`After key ${digit}`, say])),
    'If the transfer fails': script.transferFailed,
    'If they call back': callbackScript(definition, undefined, timing).message,
  };
  const others = Object.entries(spoken).flatMap(([when, speech]) =>
    speech ? { when, text: said(speech) } : [],
  );
  if (definition.text_unreached)
    others.push({
      when: 'By text, if not reached',
      text: fill(definition.text_unreached, valuesOf(columns ?? [], cells)),
    });
  return {
    line,
    phone: phone ?? '',
    message: said(script.message),
    voicemail: script.voicemail && said(script.voicemail),
    others,
  };
}
