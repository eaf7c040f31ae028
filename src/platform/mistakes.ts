import type { z } from 'zod';

/** What is wrong with one field of a request or a file. */
export interface Mistake {
  path: PropertyKey[];
  message: string;
}

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list, like [a, b]',
  object: 'lines of `name: value`',
  record: 'lines of `name: value`',
};

/** For the issues whose schema has no words of its own. */
export function inPlainWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'is required';
  if (issue.input === null && issue.path?.length) return 'has no value';
  if (issue.code === 'invalid_type') return `must be ${KINDS[issue.expected] ?? issue.expected}`;
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.join(', ')}`;
  if (issue.code === 'too_small' && issue.origin === 'number') return `must be ${issue.minimum} or more`;
  if (issue.code === 'too_big' && issue.origin === 'number') return `must be ${issue.maximum} or less`;
  const unit = issue.origin === 'string' ? 'characters' : 'entries';
  if (issue.code === 'too_big') return `can have ${issue.maximum} ${unit} at most`;
  if (issue.code !== 'too_small') return undefined;
  return issue.minimum === 1 ? 'must not be empty' : `needs ${issue.minimum} ${unit} at least`;
}

export function mistakesOf(issues: z.core.$ZodIssue[], within: PropertyKey[] = []): Mistake[] {
  return issues.flatMap((issue): Mistake[] => {
    const path = [...within, ...issue.path];
    if (issue.code === 'unrecognized_keys')
      return issue.keys.map((key) => ({ path: [...path, key], message: 'is not a known field' }));
    // Of a field with several forms, the form that the value has says best what is wrong with it.
    const forms =
      issue.code === 'invalid_union' ? issue.errors.filter((found) => !found.some(isOtherForm)) : [];
    return forms.length === 1 ? mistakesOf(forms.flat(), path) : [{ path, message: issue.message }];
  });
}

const isOtherForm = ({ code, path }: z.core.$ZodIssue): boolean =>
  path.length === 0 && (code === 'invalid_type' || code === 'invalid_value');
