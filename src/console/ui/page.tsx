import { ChevronLeft } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { useEffect } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';

interface PageProps {
  title: string;
  badge?: ComponentChildren;
  about?: ComponentChildren;
  parent?: { href: string; name: string };
  actions?: ComponentChildren;
  /** The words for each address among the pages that belong together. */
  tabs?: Record<string, ComponentChildren>;
  children: ComponentChildren;
}

export function Page({ title, badge, about, parent, actions, tabs, children }: PageProps) {
  const { path } = useLocation();
  useEffect(() => {
    document.title = `${title} · Ringtrue`;
  }, [title]);
  return (
    <div class="page">
      <header class="page-head">
        <div>
          {parent && (
            <a class="parent" href={parent.href}>
              <ChevronLeft /> {parent.name}
            </a>
          )}
          <div class="row">
            <h1>{title}</h1>
            {badge}
          </div>
          {about && <p class="muted">{about}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      {tabs && (
        <nav class="tabs" aria-label={title}>
          {Object.entries(tabs).map(([href, name]) => (
            <a key={href} href={href} aria-current={href.split('?')[0] === path ? 'page' : undefined}>
              {name}
            </a>
          ))}
        </nav>
      )}
      {children}
    </div>
  );
}

interface CardProps {
  title: string;
  about?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, about, actions, children }: CardProps) {
  return (
    <section class="card" aria-label={title}>
      <header>
        <div>
          <h2>{title}</h2>
          {about && <p class="muted">{about}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

interface StatProps {
  name: string;
  note?: ComponentChildren;
  children: ComponentChildren;
}

export function Stat({ name, note, children }: StatProps) {
  return (
    <div class="stat" role="group" aria-label={name}>
      <span class="muted">{name}</span>
      <strong>{children}</strong>
      {note && <small>{note}</small>}
    </div>
  );
}

/** Names and their values. Those with no value are left out. */
export function Facts({ of }: { of: Record<string, ComponentChildren> }) {
  return (
    <dl class="facts">
      {Object.entries(of)
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
