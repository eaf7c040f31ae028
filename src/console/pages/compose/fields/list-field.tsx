import { X } from 'lucide-preact';
import { useId, useRef } from 'preact/hooks';
import { useController } from 'react-hook-form';
import type { FieldProps, Options } from '../../../ui/forms/fields';
import { Notes } from '../../../ui/forms/notes';

type Item = string | number | boolean;

interface ListProps extends Pick<FieldProps, 'name' | 'label' | 'hint'> {
  /** With them an entry is chosen, and otherwise typed. */
  options?: Options;
  suggestions?: string[];
  type?: 'text' | 'tel' | 'date';
  /** Whether a comma parts one typed entry from the next. */
  commas?: boolean;
  placeholder?: string;
  show?: (item: string) => string;
}

/** Its value is a list, shown as chips. What is typed joins it on Enter, or when the box is left. */
export function ListField({
  name,
  label,
  hint,
  options,
  suggestions,
  type = 'text',
  commas,
  placeholder,
  show,
}: ListProps) {
  const id = useId();
  const { field, fieldState } = useController({ name });
  const box = useRef<HTMLDivElement>(null);
  const items: Item[] = field.value ?? [];
  const nameOf = (item: Item): string =>
    options?.[String(item)] ?? show?.(String(item)) ?? (String(item) || '(empty)');

  function add(control: HTMLInputElement | HTMLSelectElement): void {
    const typed = (commas ? control.value.split(/[,;]/) : [control.value])
      .map((one) => one.trim())
      .filter(Boolean);
    if (typed.length === 0) return;
    control.value = '';
    field.onChange([...new Set([...items, ...typed])]);
  }
  function remove(item: Item): void {
    field.onChange(items.filter((other) => other !== item));
    box.current?.querySelector<HTMLElement>('input, select')?.focus();
  }
  const control = { id, name, 'aria-invalid': fieldState.invalid, 'aria-describedby': `${id}-notes` };
  const onEnter = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    add(event.currentTarget as HTMLInputElement);
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <div ref={box} class="chips">
        {items.map((item) => (
          <span key={item} class="chip">
            {nameOf(item)}
            <button type="button" aria-label={`Remove ${nameOf(item)}`} onClick={() => remove(item)}>
              <X />
            </button>
          </span>
        ))}
        {options ? (
          <select {...control} onChange={(event) => add(event.currentTarget)}>
            <option value="">{items.length > 0 ? 'Add another…' : (placeholder ?? 'Add…')}</option>
            {Object.entries(options).map(
              ([value, text]) =>
                !items.includes(value) && (
                  <option key={value} value={value}>
                    {text}
                  </option>
                ),
            )}
          </select>
        ) : (
          <input
            {...control}
            {...({ type, list: suggestions && `${id}-list` } as object)}
            autocomplete="off"
            placeholder={items.length > 0 ? 'Add another' : placeholder}
            onKeyDown={onEnter}
            onBlur={(event) => add(event.currentTarget)}
          />
        )}
      </div>
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((value) => (
            <option key={value} value={value} />
          ))}
        </datalist>
      )}
      <Notes id={id} hint={hint} mistake={fieldState.error?.message} />
    </div>
  );
}
