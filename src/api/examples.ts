import type { z } from 'zod';
import { type JsonSchema, jsonSchemaOf } from './json-schemas';

// Examples are made from the schemas, so that they cannot go stale. A field's name says what it would hold.

const [THEIRS, OURS] = ['+12025550143', '+12025550100'];

const BY_NAME: [RegExp, string | number][] = [
  [/^(phones?|to)$/, THEIRS],
  [/^(from|caller_id|numbers?|callback_number|transfer)$/, OURS],
  [/^reason$/, 'A refund for calls that were cut off'],
  [/^tenant$/, 'elm-clinic'],
  [/(^|_)id$|^(campaign|attempts|subject)$/, '7c1f04a9be3d52e8a610'],
  [/(^|_)name$/, 'Reminders for Monday'],
  [/^(message|text|reply|voicemail|say)$/, 'This is Elm Clinic. You are booked for Monday at ten.'],
  [/^reference$/, 'order-1041'],
  [/(^|_)url$/, 'https://crm.example.com/ringtrue'],
  [/^(amount|balance|available|threshold)$/, '50.00'],
  [/^secret$/, 'shown-only-once'],
  [/^answer$/, 'confirmed'],
  [/^key$/, '1'],
  [/^(columns|used_columns)$/, 'phone'],
  [/^cells$/, '(202) 555-0143'],
  [/_secs$/, 24],
];

/** Optional fields without which a request would say little. */
const USUAL = ['name', 'message', 'reference', 'tenant'];

function valueOf(schema: JsonSchema, name: string, whole: boolean): unknown {
  const known = BY_NAME.find(([pattern]) => pattern.test(name))?.[1];
  const choices = (schema.anyOf ?? schema.oneOf ?? [schema]) as JsonSchema[];
  const types = choices.flatMap(({ type }) => type ?? []);
  const [first = {}] = choices;
  if (schema.examples ?? schema.default) return schema.examples?.[0] ?? schema.default;
  if (
    types.includes('null') &&
    (known === undefined || name === 'reason') &&
    !first.format &&
    !first.enum &&
    types[0] !== 'integer'
  )
    return null;
  if (first !== schema) return valueOf(first, name, whole);
  if (schema.const !== undefined || schema.enum)
    return schema.const ?? schema.enum?.find((value) => value === 'delivered') ?? schema.enum?.[0];
  switch (types[0]) {
    case 'object': {
      const fields = Object.entries((schema.properties ?? {}) as Record<string, JsonSchema>);
      const shown = fields.filter(
        ([field]) => whole || schema.required?.includes(field) || USUAL.includes(field),
      );
      return Object.fromEntries(shown.map(([field, its]) => [field, valueOf(its, field, whole)]));
    }
    case 'array': {
      const item = valueOf(schema.items as JsonSchema, name, whole);
      return item === '' && !schema.minItems ? [] : [item];
    }
    case 'integer':
    case 'number':
      return typeof known === 'number' ? known : Math.max(1, schema.minimum ?? 1);
    case 'boolean':
      return false;
    case 'string':
      if (schema.format === 'date-time') return '2030-01-31T12:00:00.000Z';
      return String(
        known ?? (/dollars/.test(schema.description ?? '') || name.endsWith('cost') ? '0.007' : ''),
      );
    default:
      return null;
  }
}

/** Undefined if the schema would refuse it: a wrong example is worse than none. `.meta({ examples })` on a field helps. */
export function exampleOf(schema: z.ZodType, io: 'input' | 'output'): unknown {
  const { $defs = {}, ...root } = jsonSchemaOf(schema, io);
  // A schema with a name of its own comes as a reference.
  const described = ($defs[root.$ref?.split('/').at(-1) ?? ''] ?? root) as JsonSchema;
  const examples = (io === 'output' ? [true, false] : [false, true]).map((whole) =>
    valueOf(described, '', whole),
  );
  return examples.find((example) => schema.safeParse(example).success);
}
