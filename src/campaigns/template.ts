const PLACEHOLDER = /\{\{([^{}|]*)(?:\|([^{}]*))?\}\}/g;

export interface Placeholder {
  name: string;
  hasDefault: boolean;
}

/** Column names are matched without regard to case or surrounding space. */
export const columnKey = (name: string): string => name.trim().toLowerCase();

export function placeholdersIn(template: string): Placeholder[] {
  return [...template.matchAll(PLACEHOLDER)].map(([, name = '', fallback]) => ({
    name: columnKey(name),
    hasDefault: fallback !== undefined,
  }));
}

/** Fills `{{column}}` and `{{column|default}}`. Values are never read as templates themselves. */
export function fill(template: string, valueOf: (column: string) => string): string {
  return template.replace(
    PLACEHOLDER,
    (_match, name: string, fallback?: string) => valueOf(columnKey(name)) || (fallback ?? '').trim(),
  );
}
