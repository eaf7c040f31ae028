import { useWatch } from 'react-hook-form';
import { optionsOf } from '../../../ui/filters';
import { type Options, SelectField, TextField } from '../../../ui/forms/fields';
import { More } from '../fields/more';
import { Rows } from '../fields/rows';
import { Spoken } from '../fields/words';
import { DIGITS, hasWords, type Key, newKey } from '../model/values';
import { Target } from './target';

interface KeysProps {
  name: string;
  /** Set for the keys of a step, which can lead to another. */
  inFlow?: boolean;
}

export function Keys({ name, inFlow = false }: KeysProps) {
  const keys: Key[] = useWatch({ name }) ?? [];
  const free = DIGITS.filter((digit) => !keys.some((key) => key.digit === digit));
  const actions: Options = {
    go_on: inFlow ? 'Go on' : 'Record an answer',
    transfer: 'Transfer the call',
    repeat: inFlow ? 'Repeat the question' : 'Repeat the message',
    opt_out: 'Opt out',
  };
  return (
    <Rows
      name={name}
      legend="Keys"
      hint="Say in the words which key does what."
      titleOf={(index) => `Key ${keys[index]?.digit}`}
      add={free[0] ? { 'Add a key': () => newKey(free[0] as string) } : {}}
    >
      {(row, index) => {
        const { digit, then, record, say } = keys[index] ?? newKey('');
        return (
          <>
            <div class="fields key">
              <SelectField
                name={`${row}.digit`}
                label="Key"
                options={optionsOf(
                  DIGITS.filter((one) => one === digit || free.includes(one)),
                  String,
                )}
              />
              <SelectField name={`${row}.then`} label="Does" options={actions} />
              {then !== 'repeat' && (then !== 'opt_out' || record) && (
                <TextField name={`${row}.record`} label="Answer to record" placeholder="Like confirmed" />
              )}
              {then === 'transfer' && <TextField type="tel" name={`${row}.transfer`} label="Transfer to" />}
              {inFlow && then === 'go_on' && (
                <Target name={`${row}.goto`} label="Then go to" usual="What follows" />
              )}
              {inFlow && then === 'transfer' && (
                <Target name={`${row}.goto`} label="If nobody picks up" usual="An apology, and the end" />
              )}
            </div>
            {then !== 'repeat' && (
              <More title="Say something after it" inUse={hasWords(say)}>
                <Spoken name={`${row}.say`} label="Then say" />
              </More>
            )}
          </>
        );
      }}
    </Rows>
  );
}
