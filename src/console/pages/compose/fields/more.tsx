import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';

/** Fields that most campaigns leave as they are. It begins open if they are `inUse`. */
export function More({
  title,
  inUse = false,
  children,
}: {
  title: string;
  inUse?: boolean;
  children: ComponentChildren;
}) {
  const [open] = useState(inUse);
  return (
    <details class="more" open={open}>
      <summary>{title}</summary>
      <div class="stack">{children}</div>
    </details>
  );
}
