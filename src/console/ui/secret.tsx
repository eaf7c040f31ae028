import { useMutation } from '@tanstack/preact-query';
import { Check, Copy } from 'lucide-preact';
import { ActionButton } from './buttons';
import { Notice } from './states';

/** Something that the server shows only once. */
export function Secret({ name, value }: { name: string; value: string }) {
  const copying = useMutation({ mutationFn: () => navigator.clipboard.writeText(value) });
  return (
    <>
      <div class="secret" role="group" aria-label={name}>
        <code>{value}</code>
        {isSecureContext && (
          <ActionButton action={copying}>{copying.isSuccess ? <Check /> : <Copy />} Copy</ActionButton>
        )}
      </div>
      <Notice tone="warn">Copy the {name.toLowerCase()} now, and keep it safe. It is not shown again.</Notice>
    </>
  );
}
