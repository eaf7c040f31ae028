import { useId, useState } from 'preact/hooks';
import { useController } from 'react-hook-form';
import type { FieldProps } from '../../../ui/forms/fields';
import { Notes } from '../../../ui/forms/notes';

const UNITS = { s: 'seconds', m: 'minutes', h: 'hours', d: 'days' };

/** Its value is a span like `90m`, or empty. */
export function DurationField({ name, label, hint }: Pick<FieldProps, 'name' | 'label' | 'hint'>) {
  const id = useId();
  const { field, fieldState } = useController({ name });
  const span: string = field.value ?? '';
  const [unitWhileEmpty, setUnit] = useState(span.at(-1) ?? 'm');
  const [amount, unit] = [span.slice(0, -1), span.at(-1) ?? unitWhileEmpty];
  function change(nextAmount: string, nextUnit: string): void {
    setUnit(nextUnit);
    field.onChange(nextAmount.trim() && nextAmount.trim().replace(',', '.') + nextUnit);
  }
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <div class="duration">
        <input
          id={id}
          name={name}
          inputMode="decimal"
          autocomplete="off"
          value={amount}
          aria-invalid={fieldState.invalid}
          aria-describedby={`${id}-notes`}
          onInput={(event) => change(event.currentTarget.value, unit)}
        />
        <select
          aria-label={`Unit of ${label}`}
          value={unit}
          onChange={(event) => change(amount, event.currentTarget.value)}
        >
          {Object.entries(UNITS).map(([value, text]) => (
            <option value={value}>{text}</option>
          ))}
        </select>
      </div>
      <Notes id={id} hint={hint} mistake={fieldState.error?.message} />
    </div>
  );
}
