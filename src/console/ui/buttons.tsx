import { useMutation, type UseMutationResult } from '@tanstack/preact-query';
import { Download } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { download } from '../data/client';

interface ActionButtonProps {
  action: UseMutationResult<unknown, Error, void>;
  class?: string;
  children: ComponentChildren;
}

/** While it works it is marked busy, not disabled, so that it keeps the keyboard's focus. */
export function ActionButton({ action: { error, isPending, mutate }, ...rest }: ActionButtonProps) {
  return (
    <>
      {error && (
        <span class="bad toned" role="alert">
          {error.message}
        </span>
      )}
      <button {...rest} aria-busy={isPending} onClick={() => isPending || mutate()} />
    </>
  );
}

export function DownloadButton({ from, fileName }: { from: string; fileName: string }) {
  const saving = useMutation({ mutationFn: () => download(from, fileName) });
  return (
    <ActionButton action={saving}>
      <Download /> Export
    </ActionButton>
  );
}
