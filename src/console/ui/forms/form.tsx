import type { ComponentChildren } from 'preact';
import {
  type FieldValues,
  FormProvider,
  type Path,
  useFormContext,
  type UseFormReturn,
} from 'react-hook-form';
import { ApiError } from '../../data/client';
import { sentence } from '../format';
import { Notice } from '../states';

interface FormProps<Values extends FieldValues> {
  form: UseFormReturn<Values>;
  /** If it fails, the form shows why. */
  onSubmit: (values: Values) => unknown;
  /** The form's name for a field that the server names, where they differ. */
  fieldFor?: (serversName: string) => string;
  class?: string;
  children: ComponentChildren;
}

/** A form that is sent once at a time, and shows each of the server's objections at the field that it is about. */
export function Form<Values extends FieldValues>({ form, onSubmit, fieldFor, ...rest }: FormProps<Values>) {
  const send = form.handleSubmit(async (values) => {
    try {
      await onSubmit(values);
    } catch (error) {
      showFailure(form, error as Error, fieldFor);
    }
  });
  const submit = async (element: HTMLFormElement): Promise<void> => {
    // The mark is on the element, since a second click can come before the next render.
    if (element.ariaBusy) return;
    element.ariaBusy = 'true';
    await send().finally(() => (element.ariaBusy = null));
  };
  return (
    <FormProvider {...form}>
      <form
        {...rest}
        noValidate
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          void submit(event.currentTarget);
        }}
      />
    </FormProvider>
  );
}

/** Puts each objection at its field, or at the nearest one that holds it. The rest go to `FormFailure`. */
export function showFailure<Values extends FieldValues>(
  form: UseFormReturn<Values>,
  error: Error,
  fieldFor = (name: string) => name,
  within: ParentNode = document.querySelector('dialog[open]') ?? document,
): void {
  const objections = error instanceof ApiError ? error.objections : [];
  const onShow = (name: string) => name && within.querySelector(`[name="${CSS.escape(name)}"]`);
  const unplaced = objections.filter(({ field, message }, index) => {
    const steps = fieldFor(field).split('.');
    const name = steps.map((_step, cut) => steps.slice(0, steps.length - cut).join('.')).find(onShow);
    if (name)
      form.setError(name as Path<Values>, { message: asSentence(message) }, { shouldFocus: index === 0 });
    return !name;
  });
  if (objections.length === 0 || unplaced.length > 0) form.setError('root', { message: error.message });
}

/** The server words an objection to follow the field's name: "must be dollars". */
const asSentence = (message: string): string =>
  sentence(message.replace(/^(?=(must|is|has|needs|cannot) )/, 'This ')).replace(/(?<![.?!])$/, '.');

/** What went wrong that belongs to no field. */
export function FormFailure() {
  const message = useFormContext().formState.errors.root?.message;
  return message ? <Notice tone="bad">{message}</Notice> : null;
}

/** While the form is sent it is marked busy, not disabled, so that it keeps the keyboard's focus. */
export function SubmitButton({
  class: style = 'primary',
  children,
}: {
  class?: string;
  children: ComponentChildren;
}) {
  return (
    <button class={style} aria-busy={useFormContext().formState.isSubmitting}>
      {children}
    </button>
  );
}
