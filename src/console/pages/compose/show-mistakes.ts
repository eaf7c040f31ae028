import type { UseFormReturn } from 'react-hook-form';
import { ApiError } from '../../data/client';
import { showFailure } from '../../ui/forms/form';
import { fieldFor, inFormsWords } from './model/mistakes';
import type { Values } from './model/values';

/** Puts the server's objections at the form's own fields, in the form's own words. */
export function showMistakes(form: UseFormReturn<Values>, { message, status, objections }: ApiError): void {
  const values = form.getValues();
  const ours = objections.map((one) => ({
    field: fieldFor(values, one.field),
    message: inFormsWords(one.message),
  }));
  showFailure(form, new ApiError(inFormsWords(message), status, ours), undefined, document);
}

/** Once the mistakes are on the page, opens the parts of the form that hide any, and goes to the first. */
export function revealMistakes(): void {
  setTimeout(() => {
    const wrong = [
      ...document.querySelectorAll<HTMLElement>('.compose :is([aria-invalid=true], [data-invalid=true])'),
    ];
    for (const part of document.querySelectorAll('details'))
      if (wrong.some((field) => part.contains(field))) part.open = true;
    wrong[0]?.focus({ preventScroll: true });
    wrong[0]?.scrollIntoView({ block: 'center' });
  });
}
