import type { UseQueryResult } from '@tanstack/preact-query';
import { CircleAlert, CircleCheck, Info, type LucideIcon, SearchX, TriangleAlert } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { ApiError } from '../data/client';

const NOTICE_ICONS = { info: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

interface NoticeProps {
  tone: keyof typeof NOTICE_ICONS;
  title?: string;
  action?: ComponentChildren;
  children: ComponentChildren;
}

export function Notice({ tone, title, action, children }: NoticeProps) {
  const Icon = NOTICE_ICONS[tone];
  return (
    <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon />
      <p>
        {title && <strong>{title} </strong>}
        {children}
      </p>
      {action}
    </div>
  );
}

export function Failure({ error }: { error: Error | null }) {
  return error && <Notice tone="bad">{error.message}</Notice>;
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  action?: ComponentChildren;
  children: ComponentChildren;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps) {
  return (
    <div class="empty">
      <Icon />
      <strong>{title}</strong>
      <p class="muted">{children}</p>
      {action}
    </div>
  );
}

export const Loading = () => <div class="loading" role="progressbar" aria-label="Loading" />;

interface LoadedProps<Data> {
  result: UseQueryResult<Data>;
  children: (data: Data) => ComponentChildren;
}

/** What was read last stays on show when a later read fails; the shell says that it is stale. */
export function Loaded<Data>({ result: { data, error, refetch }, children }: LoadedProps<Data>) {
  const status = error instanceof ApiError && error.status;
  if (error && status === 404) return <NotFound>{error.message}</NotFound>;
  if (data !== undefined) return <>{children(data)}</>;
  if (!error) return <Loading />;
  if (status === 422) {
    return (
      <Empty icon={SearchX} title="Check the search">
        {error.message}
      </Empty>
    );
  }
  const retry = <button onClick={() => void refetch()}>Try again</button>;
  return (
    <div role="alert">
      <Empty icon={CircleAlert} title="This could not be loaded" action={retry}>
        {error.message}
      </Empty>
    </div>
  );
}

export function NotFound({ children }: { children: ComponentChildren }) {
  return (
    <Empty icon={SearchX} title="Not found" action={<a href="/">Go to the overview</a>}>
      {children}
    </Empty>
  );
}
