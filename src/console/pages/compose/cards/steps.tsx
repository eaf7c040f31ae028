import { useFormContext, useWatch } from 'react-hook-form';
import { NumberField, SelectField, TextField } from '../../../ui/forms/fields';
import { Conditions } from '../fields/conditions';
import { DurationField } from '../fields/duration-field';
import { More } from '../fields/more';
import { Rows } from '../fields/rows';
import { TemplateBox } from '../fields/template-box';
import { Spoken } from '../fields/words';
import { useValue } from '../draft';
import { hasWords, idOf, newStep, type Step, type Values } from '../model/values';
import { Keys } from './keys';
import { Target } from './target';

const KINDS: Record<Step['kind'], string> = {
  say: 'Say something',
  keys: 'Ask for a key',
  digits: 'Ask for a number',
  check: 'Check who is there',
  listen: 'Record a spoken answer',
  transfer: 'Transfer the call',
  jump: 'Go to another step',
};

const isQuestion = (kind: Step['kind']): boolean => !['say', 'transfer', 'jump'].includes(kind);

export function Steps() {
  const { getValues } = useFormContext<Values>();
  function another(stem: string, kind: Step['kind']): Step {
    const taken = getValues('flow').map(idOf);
    let number = taken.length + 1;
    while (taken.includes(`${stem}_${number}`)) number++;
    return newStep(`${stem} ${number}`, kind);
  }
  return (
    <Rows
      name="flow"
      legend="Steps"
      hint="They run from top to bottom, unless a step or a key leads elsewhere."
      titleOf={(index) => `Step ${index + 1}`}
      add={{
        'Add a question': () => another('question', 'keys'),
        'Add something to say': () => another('part', 'say'),
      }}
      ordered
      titled
    >
      {(name, index) => <StepFields name={name} index={index} />}
    </Rows>
  );
}

function StepFields({ name, index }: { name: string; index: number }) {
  const kind: Step['kind'] = useWatch({ name: `${name}.kind` });
  const asks = isQuestion(kind);
  return (
    <>
      <div class="fields">
        <SelectField name={`${name}.kind`} label="Kind of step" options={KINDS} />
        <TextField
          name={`${name}.name`}
          label="Step name"
          hint={asks && 'It names the answer’s column in the export.'}
        />
      </div>
      {kind !== 'jump' && (
        <Spoken
          name={`${name}.words`}
          label={asks ? 'Question' : kind === 'say' ? 'Words' : 'First say'}
          rows={2}
        />
      )}
      {kind === 'keys' && <Keys name={`${name}.keys`} inFlow />}
      {(kind === 'digits' || kind === 'check') && <Digits name={name} checks={kind === 'check'} />}
      <div class="fields">
        {kind === 'listen' && <DurationField name={`${name}.listen`} label="Record for up to" />}
        {kind === 'transfer' ? (
          <>
            <TextField type="tel" name={`${name}.transfer`} label="Transfer to" />
            <Target name={`${name}.otherwise`} label="If nobody picks up" usual="An apology, and the end" />
          </>
        ) : (
          <Target
            name={`${name}.goto`}
            label="After this step"
            usual={kind === 'jump' ? 'Choose…' : 'The next step'}
          />
        )}
        {asks && (
          <Target
            name={`${name}.otherwise`}
            label={kind === 'check' ? 'If it does not match' : 'With no answer'}
            usual="End the call"
          />
        )}
      </div>
      <Rarer name={name} index={index} />
    </>
  );
}

function Digits({ name, checks }: { name: string; checks: boolean }) {
  return (
    <>
      <div class="fields">
        <NumberField name={`${name}.fewest`} label="Fewest digits" min={1} max={20} required />
        <NumberField
          name={`${name}.most`}
          label="Most digits"
          hint="If the two differ, people end with #."
          min={1}
          max={20}
          required
        />
        {!checks && <NumberField name={`${name}.lowest`} label="Lowest answer" min={0} />}
        {!checks && <NumberField name={`${name}.highest`} label="Highest answer" min={0} />}
      </div>
      {checks && (
        <TemplateBox
          name={`${name}.expect`}
          label="The digits must match"
          hint="Insert a column, such as a year of birth. What is entered is not stored."
        />
      )}
    </>
  );
}

function Rarer({ name, index }: { name: string; index: number }) {
  const steps = useValue('flow');
  const step = steps[index];
  const answers = steps.flatMap((one, at) => (at !== index && isQuestion(one.kind) ? idOf(one, at) : []));
  return (
    <More
      title="Conditions and repeats"
      inUse={!!(step?.when.length || step?.tries || hasWords(step?.reprompt))}
    >
      <Conditions name={`${name}.when`} legend="Skip this step unless" answers={answers} />
      {step && isQuestion(step.kind) && step.kind !== 'listen' && (
        <>
          <NumberField name={`${name}.tries`} label="Times to ask" placeholder="2" min={1} max={5} />
          <Spoken name={`${name}.reprompt`} label="When asking again, say" placeholder="The same question" />
        </>
      )}
    </More>
  );
}
