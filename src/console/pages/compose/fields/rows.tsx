import { ArrowDown, ArrowUp, Plus, X } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { useFieldArray, useFormContext, useFormState } from 'react-hook-form';
import { Notes } from '../../../ui/forms/notes';

interface RowsProps {
  name: string;
  legend: string;
  hint?: string;
  /** Such as "Step 2". */
  titleOf: (index: number) => string;
  /** The words on each button that adds a row, and the row. */
  add: Record<string, () => object>;
  ordered?: boolean;
  /** Shows each row's title above it. */
  titled?: boolean;
  children: (name: string, index: number) => ComponentChildren;
}

/** A list of like things that can be added, removed and perhaps moved. */
export function Rows({ name, legend, hint, titleOf, add, ordered, titled, children }: RowsProps) {
  const id = useId();
  const { fields, append, remove, move } = useFieldArray({ name });
  const { getFieldState, clearErrors } = useFormContext();
  const { error } = getFieldState(name, useFormState({ name }));
  const list = useRef<HTMLFieldSetElement>(null);
  const focusNext = useRef('');
  useLayoutEffect(() => {
    if (focusNext.current) list.current?.querySelector<HTMLElement>(focusNext.current)?.focus();
    focusNext.current = '';
  }, [fields]);

  const rowAt = (index: number): string => `:scope > :nth-child(${index + 1} of [role=group])`;
  function change(act: () => void, focus: string): void {
    clearErrors(name);
    focusNext.current = focus;
    act();
  }
  const mover = (index: number, way: 'up' | 'down', to: number) => (
    <button
      type="button"
      class={`quiet ${way}`}
      aria-label={`Move ${titleOf(index).toLowerCase()} ${way}`}
      aria-disabled={!fields[to]}
      onClick={() => fields[to] && change(() => move(index, to), `${rowAt(to)} > .tools .${way}`)}
    >
      {way === 'up' ? <ArrowUp /> : <ArrowDown />}
    </button>
  );
  return (
    <fieldset ref={list} name={name} class="rows" tabIndex={-1} data-invalid={!!error?.message}>
      <legend>{legend}</legend>
      <Notes id={id} hint={hint} mistake={error?.message} />
      {fields.map((field, index) => (
        <div key={field.id} role="group" aria-label={titleOf(index)} class={titled ? 'titled' : undefined}>
          {titled && <h3>{titleOf(index)}</h3>}
          <div class="stack">{children(`${name}.${index}`, index)}</div>
          <div class="tools">
            {ordered && mover(index, 'up', index - 1)}
            {ordered && mover(index, 'down', index + 1)}
            <button
              type="button"
              class="quiet"
              aria-label={`Remove ${titleOf(index).toLowerCase()}`}
              onClick={() => change(() => remove(index), ':scope > p > button')}
            >
              <X />
            </button>
          </div>
        </div>
      ))}
      <p class="row">
        {Object.entries(add).map(([words, newRow]) => (
          <button
            key={words}
            type="button"
            onClick={() =>
              change(
                () => append(newRow(), { shouldFocus: false }),
                `${rowAt(fields.length)} :is(input, select)`,
              )
            }
          >
            <Plus /> {words}
          </button>
        ))}
      </p>
    </fieldset>
  );
}
