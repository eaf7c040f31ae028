export const RESULTS = ['ok', 'warning', 'failed', 'skipped'] as const;

export interface Finding {
  check: string;
  result: (typeof RESULTS)[number];
  message: string;
  /** What to do about a warning or a failure. */
  mend: string | null;
}

export function ok(check: string, message: string): Finding {
  return { check, result: 'ok', message, mend: null };
}

export function skipped(check: string, message: string): Finding {
  return { check, result: 'skipped', message, mend: null };
}

export function warning(check: string, message: string, mend: string): Finding {
  return { check, result: 'warning', message, mend };
}

export function failed(check: string, message: string, mend: string): Finding {
  return { check, result: 'failed', message, mend };
}

const MOST_NAMED = 10;

export function listed(names: string[]): string {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '';
  return names.slice(0, MOST_NAMED).join(', ') + more;
}
