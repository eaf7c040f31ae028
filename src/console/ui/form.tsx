import { Search } from 'lucide-preact';
import { cloneElement, type ComponentChildren, type VNode } from 'preact';
import { useId } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import { withQuery } from '../data/client';
import { words } from './format';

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

/** A filter lives in the address, so that a filtered list can be linked to and gone back to. */
export function useFilter(name: string): [string, (value: string) => void] {
  const { path, query, route } = useLocation();
  return [query[name] ?? '', (value) => route(withQuery(path, { ...query, [name]: value }), true)];
}

export function PhoneSearch() {
  const [phone, setPhone] = useFilter('phone');
  return (
    <Form class="search" onSubmit={(fields) => setPhone(fields('phone'))}>
      <Search />
      <input
        key={phone}
        type="search"
        name="phone"
        aria-label="Search by phone number"
        placeholder="Search by phone number"
        defaultValue={phone}
        onInput={({ currentTarget }) => currentTarget.value || setPhone('')}
      />
    </Form>
  );
}

export function optionsOf(values: string[], nameOf = words): Record<string, string> {
  return Object.fromEntries(values.map((value) => [value, nameOf(value)]));
}

interface FilterProps {
  name: string;
  label?: string;
  /** The words for no filter. */
  all: string;
  /** The words for each value. */
  options: Record<string, string>;
}

export function Filter({ name, label = words(name), all, options }: FilterProps) {
  const [value, setValue] = useFilter(name);
  return (
    <select aria-label={label} value={value} onChange={(event) => setValue(event.currentTarget.value)}>
      <option value="">{all}</option>
      {Object.entries(options).map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}
