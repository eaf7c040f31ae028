import { useQueryClient } from '@tanstack/preact-query';
import { Check } from 'lucide-preact';
import { useEffect, useState } from 'preact/hooks';
import type { UseFormReturn } from 'react-hook-form';
import type { FormReport } from '../../../api/routes/forms';
import { isRefusal } from '../../data/client';
import { formPath } from './draft';
import type { Values } from './model/values';
import { Saver } from './saver';

/** Saves the form as it is typed, and once more when its page is left. */
export function useSaver(draft: FormReport, form: UseFormReturn<Values>): Saver {
  const cache = useQueryClient();
  const [saver] = useState(
    () => new Saver(draft, (saved) => cache.setQueryData([formPath(draft.id)], saved)),
  );
  useEffect(() => {
    // By now the fields have filled in their blanks, which is no change worth saving.
    saver.begin(form.getValues());
    const { unsubscribe } = form.watch(() => saver.note(form.getValues()));
    const flush = (): void => void saver.flush().catch(() => undefined);
    const warnIfUnsaved = (event: Event): void => {
      if (saver.isSaved) return;
      flush();
      event.preventDefault();
    };
    addEventListener('beforeunload', warnIfUnsaved);
    return () => {
      unsubscribe();
      removeEventListener('beforeunload', warnIfUnsaved);
      flush();
    };
  }, []);
  return saver;
}

export function SaveState({ saver }: { saver: Saver }) {
  const [, refresh] = useState({});
  useEffect(() => void (saver.onChange = () => refresh({})), [saver]);
  const { error, isSaved } = saver;
  return (
    <small class="save-state">
      {error ? (
        <span class="bad toned" role="alert">
          Not saved. {error.message} {!isRefusal(error) && 'It is tried again every few seconds.'}
        </span>
      ) : isSaved ? (
        <>
          <Check /> Saved
        </>
      ) : (
        'Saving…'
      )}
    </small>
  );
}
