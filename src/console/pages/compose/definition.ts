import type { z } from 'zod';
import type { definitionSchema } from '../../../campaigns/definition';
import type { WEEKDAYS } from '../../../permission/hours';
import type { Fields } from '../../ui/form';
import { bareNumber } from '../../ui/format';

type Written = z.input<typeof definitionSchema>;

export const DAYS: typeof WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
export const DIGITS = [...'1234567890*'];

function keyActionOf(fields: Fields, digit: string): NonNullable<Written['keys']>[string] | undefined {
  const value = fields(`value-${digit}`);
  return {
    record: { record: value, say: fields(`say-${digit}`) || undefined },
    transfer: { transfer: bareNumber(value) },
    repeat: { repeat: true },
    opt_out: { opt_out: true },
  }[fields(`action-${digit}`)];
}

/** How the contact file is read. */
export function readingOf(fields: Fields): Record<string, string | true> {
  const given = ['country', 'phone_column', 'sheet', 'encoding'].filter((name) => fields(name));
  return {
    ...Object.fromEntries(given.map((name) => [name, fields(name)])),
    ...(fields('include_hidden_rows') && { include_hidden_rows: true }),
  };
}

/** The form as a campaign file would have it. The server checks it and fills in the defaults. */
export function definitionOf(fields: Fields): Written {
  const instant = (name: string) => (fields(name) ? new Date(fields(name)).toISOString() : undefined);
  const keys = DIGITS.flatMap((digit) => {
    const action = keyActionOf(fields, digit);
    return action ? [[digit, action] as const] : [];
  });
  return {
    name: fields('name'),
    from: fields('from').split(',').map(bareNumber).filter(Boolean),
    ...readingOf(fields),
    caller_name: fields('caller_name') || undefined,
    language: fields('language'),
    message: fields('message'),
    voicemail: fields('voicemail') || false,
    keys: Object.fromEntries(keys),
    calling_hours:
      fields('hours') === 'any'
        ? 'any'
        : { days: DAYS.filter((day) => fields(day)), from: fields('opens'), to: fields('closes') },
    start_at: instant('start_at'),
    end_at: instant('end_at'),
    retry: { max_attempts: Number(fields('max_attempts')) },
    max_channels: Number(fields('max_channels')) || undefined,
  };
}
