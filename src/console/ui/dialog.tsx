import type { LucideIcon } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useAction } from '../data/hooks';
import { type Fields, Form } from './form';
import { Failure } from './states';

interface DialogProps {
  title: string;
  /** The words on the button that carries it out. */
  confirm: string;
  danger?: boolean;
  act: (fields: Fields) => Promise<unknown>;
  children: ComponentChildren;
}

interface DialogButtonProps extends DialogProps {
  label: string;
  icon?: LucideIcon;
  class?: string;
}

/** A button that asks before it acts. The dialog stays open, with the cause, if the action fails. */
export function DialogButton({ label, icon: Icon, class: style, ...dialog }: DialogButtonProps) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button class={style} onClick={() => setOpen(true)}>
        {Icon && <Icon />} {label}
      </button>
      {open && <Dialog {...dialog} onClose={() => setOpen(false)} />}
    </>
  );
}

function Dialog({ title, confirm, danger, act, children, onClose }: DialogProps & { onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const action = useAction(act);
  const close = (): void => dialog.current?.close();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose}>
      <Form class="stack" onSubmit={(fields) => action.mutate(fields, { onSuccess: close })}>
        <h2 id={titleId}>{title}</h2>
        {children}
        <Failure error={action.error} />
        <div class="row end">
          <button type="button" onClick={close}>
            Go back
          </button>
          <button class={danger ? 'danger' : 'primary'} disabled={action.isPending}>
            {confirm}
          </button>
        </div>
      </Form>
    </dialog>
  );
}
