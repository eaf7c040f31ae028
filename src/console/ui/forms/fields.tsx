import type { ComponentChildren, InputHTMLAttributes, TextareaHTMLAttributes } from 'preact';
import { useId } from 'preact/hooks';
import { type RegisterOptions, useFormContext, useFormState } from 'react-hook-form';
import { Notes } from './notes';

export interface FieldProps {
  /** Its path among the form's values, such as `retry.max_attempts`. */
  name: string;
  label: string;
  hint?: ComponentChildren;
  required?: boolean;
  rules?: RegisterOptions;
}

/** The words for each value. */
export type Options = Record<string, string>;

/** Joins a control to its form. `notes` are its hint and its mistake, which go below it. */
export function useControl(
  { name, hint, required, rules }: Omit<FieldProps, 'label'>,
  missing = 'Fill this in.',
) {
  const id = useId();
  const mistake = useFormContext().getFieldState(name, useFormState({ name })).error?.message;
  const registered = useFormContext().register(name, { required: required && missing, ...rules });
  const control = {
    ...registered,
    'aria-invalid': !!mistake,
    'aria-describedby': hint || mistake ? `${id}-notes` : undefined,
  };
  return { id, control, notes: <Notes id={id} hint={hint} mistake={mistake} /> };
}

function Labelled({ id, label, children }: { id: string; label: string; children: ComponentChildren }) {
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children}
    </div>
  );
}

type InputProps = FieldProps &
  Pick<
    InputHTMLAttributes,
    'placeholder' | 'autocomplete' | 'inputMode' | 'autofocus' | 'disabled' | 'accept' | 'step'
  > & {
    type?: 'text' | 'tel' | 'url' | 'password' | 'date' | 'time' | 'datetime-local' | 'file';
  };

/** Its value is a string, or for a file a `FileList`. */
export function TextField({ name, label, hint, required, rules, ...input }: InputProps) {
  const missing = input.type === 'file' ? 'Choose a file.' : undefined;
  const { id, control, notes } = useControl({ name, hint, required, rules }, missing);
  return (
    <Labelled id={id} label={label}>
      <input id={id} autocomplete="off" aria-required={required} {...(input as object)} {...control} />
      {notes}
    </Labelled>
  );
}

interface NumberProps extends Omit<InputProps, 'type' | 'rules'> {
  min?: number;
  max?: number;
  /** Whether it may have a fraction. */
  decimal?: boolean;
}

/** Its value is a number, or null when it is empty. */
export function NumberField({ min = -Infinity, max = Infinity, decimal, ...field }: NumberProps) {
  const rules: RegisterOptions = {
    setValueAs: (typed: unknown) => (String(typed ?? '').trim() === '' ? null : Number(typed)),
    validate(value: number | null | undefined) {
      if (typeof value !== 'number') return true;
      if (!(decimal ? Number.isFinite : Number.isInteger)(value))
        return decimal ? 'Enter a number, like 2.5.' : 'Enter a whole number.';
      if (value < min) return `Enter ${min} or more.`;
      return value <= max || `Enter ${max} or less.`;
    },
  };
  return <TextField inputMode={decimal ? 'decimal' : 'numeric'} {...field} rules={rules} />;
}

type TextAreaProps = FieldProps &
  Pick<TextareaHTMLAttributes, 'placeholder' | 'rows' | 'onFocus' | 'onKeyDown'>;

export function TextArea({ name, label, hint, required, rules, ...area }: TextAreaProps) {
  const { id, control, notes } = useControl({ name, hint, required, rules });
  return (
    <Labelled id={id} label={label}>
      <textarea id={id} dir="auto" rows={3} aria-required={required} {...area} {...control} />
      {notes}
    </Labelled>
  );
}

export function SelectField({ label, options, ...field }: FieldProps & { options: Options }) {
  const { id, control, notes } = useControl(field, 'Choose one.');
  return (
    <Labelled id={id} label={label}>
      <select id={id} {...control}>
        {Object.entries(options).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
      {notes}
    </Labelled>
  );
}

/** Its value is true or false. */
export function Checkbox({ label, ...field }: FieldProps) {
  const { control, notes } = useControl(field, 'Tick this to go on.');
  return (
    <div class="choices">
      <label class="check">
        <input type="checkbox" {...control} /> {label}
      </label>
      {notes}
    </div>
  );
}

interface ChoicesProps extends FieldProps {
  options: Options;
  /** With it the value is a list, so give the form a list to begin with. */
  several?: boolean;
  inline?: boolean;
}

/** Radio buttons, or checkboxes for several. */
export function Choices({ label, options, several, inline, ...field }: ChoicesProps) {
  const { control, notes } = useControl(field, several ? 'Choose at least one.' : 'Choose one.');
  const { 'aria-invalid': _invalid, ...input } = control;
  return (
    <fieldset class="field">
      <legend>{label}</legend>
      <div class={inline ? 'row' : 'choices'}>
        {Object.entries(options).map(([value, text]) => (
          <label key={value} class="check">
            <input type={several ? 'checkbox' : 'radio'} value={value} {...input} /> {text}
          </label>
        ))}
      </div>
      {notes}
    </fieldset>
  );
}
