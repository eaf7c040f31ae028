import { cloneElement, type ComponentChildren, type VNode } from 'preact';
import { useId } from 'preact/hooks';

/** The trimmed value of a form's field, by its name. */
export interface Fields {
  (name: string): string;
  /** It has no name if none was chosen. */
  file(name: string): File;
}

export function fieldsOf(form: HTMLFormElement): Fields {
  const data = new FormData(form);
  const text = (name: string): string => String(data.get(name) ?? '').trim();
  return Object.assign(text, { file: (name: string) => data.get(name) as File });
}

interface FormProps {
  hidden?: boolean;
  class?: string;
  onSubmit: (fields: Fields) => void;
  children: ComponentChildren;
}

export function Form({ onSubmit, ...rest }: FormProps) {
  return (
    <form
      {...rest}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(fieldsOf(event.currentTarget));
      }}
    />
  );
}

interface FieldProps {
  label: string;
  hint?: ComponentChildren;
  children: VNode;
}

export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {cloneElement(children, { id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}
