import { useId } from 'preact/hooks';
import { useController } from 'react-hook-form';
import { Notes } from '../../../ui/forms/notes';
import { useValue } from '../draft';

/** Where the call goes next. If that step is removed, it goes the `usual` way again. */
export function Target({ name, label, usual }: { name: string; label: string; usual: string }) {
  const [id, steps, { field, fieldState }] = [useId(), useValue('flow'), useController({ name })];
  const options = [
    ['', usual],
    ...steps.map((step, index) => [step.ref, `${index + 1}. ${step.name}`]),
    ['end', 'The end'],
  ];
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        name={name}
        value={options.some(([ref]) => ref === field.value) ? field.value : ''}
        aria-invalid={fieldState.invalid}
        aria-describedby={`${id}-notes`}
        onChange={(event) => field.onChange(event.currentTarget.value)}
      >
        {options.map(([ref, words]) => (
          <option key={ref} value={ref}>
            {words}
          </option>
        ))}
      </select>
      <Notes id={id} mistake={fieldState.error?.message} />
    </div>
  );
}
