import type { ComponentChildren } from 'preact';
import type { Definition } from '../../../campaigns/definition';
import type { KeyDefinition } from '../../../conversation/key-action';
import type { Prompt } from '../../../conversation/prompts';
import type { ByLanguage } from '../../../conversation/wording';
import { sentence, words } from '../../ui/format';
import { languageName } from '../../ui/languages';
import { keyWords, makesCalls, oneOf, PHRASE_NAMES, stepWords, wordingsOf } from './script-words';

/** Every text, reply, prompt and key of a campaign. */
export function ScriptLines({ script }: { script: Definition }) {
  return (
    <dl class="body lines">
      <Texts script={script} />
      {makesCalls(script) && <Call script={script} />}
    </dl>
  );
}

interface LineProps {
  when: string;
  said?: ByLanguage<Prompt> | undefined;
  children?: ComponentChildren;
}

function Line({ when, said, children }: LineProps) {
  if (!said && !children) return null;
  return (
    <div>
      <dt>{when}</dt>
      <dd>
        {children && <p>{children}</p>}
        {wordingsOf(said).map(([language, text]) => (
          <blockquote dir="auto">
            {language && <small>{languageName(language)}</small>}
            {text}
          </blockquote>
        ))}
      </dd>
    </div>
  );
}

function Texts({ script: { text, text_unreached, sequence = [], replies = {} } }: { script: Definition }) {
  return (
    <>
      <Line when="Text" said={text} />
      {sequence.map(
        (move) => typeof move === 'object' && 'text' in move && <Line when="Another text" said={move.text} />,
      )}
      <Line when="Text, if not reached" said={text_unreached} />
      {Object.entries(replies).map(([answer, rule]) => {
        const { match, say } = Array.isArray(rule) ? { match: rule, say: undefined } : rule;
        return (
          <Line when={`Reply ${oneOf(match)}`} said={say}>
            {`Records “${answer}”`}
          </Line>
        );
      })}
    </>
  );
}

function Call({ script: { message, keys, flow = [], voicemail, phrases } }: { script: Definition }) {
  const leavesMessage = voicemail ?? (!!message && Object.keys(keys).length === 0);
  return (
    <>
      <Line when="Message" said={message} />
      <Keys keys={keys} />
      {flow.map((step, index) => (
        <>
          <Line when={`Step ${index + 1}${step.id ? `: ${words(step.id)}` : ''}`} said={step.ask ?? step.say}>
            {stepWords(step)}
          </Line>
          <Line when="Asking again" said={step.reprompt} />
          <Keys keys={step.keys} />
        </>
      ))}
      {typeof leavesMessage === 'boolean' ? (
        <Line when="If a machine answers">{leavesMessage ? 'The message is left' : 'It hangs up'}</Line>
      ) : (
        <Line when="Voicemail" said={leavesMessage} />
      )}
      {Object.entries(phrases).map(([name, said]) => (
        <Line when={PHRASE_NAMES[name as 'reprompt']} said={said} />
      ))}
    </>
  );
}

function Keys({ keys = {} }: { keys: Record<string, KeyDefinition> | undefined }) {
  return (
    <>
      {Object.entries(keys).map(([digit, key]) => (
        <Line when={`Key ${digit}`} said={key.say}>
          {sentence(keyWords(key))}
        </Line>
      ))}
    </>
  );
}
