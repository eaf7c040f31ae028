import type { ComponentChildren } from 'preact';

interface NotesProps {
  id: string;
  hint?: ComponentChildren;
  mistake: string | undefined;
}

/** A control's mistake and its hint. The control is described by `${id}-notes`. */
export function Notes({ id, hint, mistake }: NotesProps) {
  if (!hint && !mistake) return null;
  return (
    <div id={`${id}-notes`} class="notes">
      {mistake && (
        <small class="bad toned" role="alert">
          {mistake}
        </small>
      )}
      {hint && <small>{hint}</small>}
    </div>
  );
}
