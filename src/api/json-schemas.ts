import { z } from 'zod';
import type { Names } from './schema-names';

export type JsonSchema = z.core.JSONSchema.BaseSchema;
type Direction = 'input' | 'output';

export const refTo = (name: string | undefined): string => `#/components/schemas/${name}`;

/** Replies may gain fields, and a format says more than the pattern and the bounds that zod adds to it. */
function tidy({ zodSchema, jsonSchema }: { zodSchema: unknown; jsonSchema: JsonSchema }): void {
  if (zodSchema instanceof z.ZodObject && !zodSchema.def.catchall) delete jsonSchema.additionalProperties;
  if (jsonSchema.format) delete jsonSchema.pattern;
  if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
}

/** Generators take a field with a default for one that is always there, and would make their users send it. */
function describeDefault(_name: string, value: JsonSchema | null): unknown {
  if (value?.default === undefined || !(value.type ?? value.anyOf ?? value.$ref)) return value;
  const { default: usual, description, ...rest } = value;
  return {
    ...rest,
    description: `${description ? `${description}. ` : ''}The default is \`${JSON.stringify(usual)}\`.`,
  };
}

const optionsFor = (io: Direction) => ({ io, unrepresentable: 'any', override: tidy }) as const;

export function jsonSchemaOf(schema: z.ZodType, io: Direction): JsonSchema {
  const { $schema, ...described } = z.toJSONSchema(schema, optionsFor(io));
  return described;
}

/** Each schema under its name. Where one holds another, it refers to it. */
export function componentsOf(names: Names, io: Direction): Record<string, JsonSchema> {
  const registry = z.registry<{ id: string }>();
  for (const [schema, id] of names) registry.add(schema, { id });
  const { schemas } = z.toJSONSchema(registry, { ...optionsFor(io), uri: refTo });
  const components = Object.fromEntries(
    Object.entries(schemas).map(([name, { $schema, $id, id, ...schema }]) => [name, schema]),
  );
  return io === 'input' ? JSON.parse(JSON.stringify(components, describeDefault)) : components;
}

/** A query holds only text, but a flag in it is a boolean to whoever generates a client. */
export function queryParametersOf(query: z.ZodType): object[] {
  const { properties = {}, required = [] } = jsonSchemaOf(query, 'input');
  const parsed = jsonSchemaOf(query, 'output').properties as Record<string, JsonSchema>;
  return Object.entries(properties as Record<string, JsonSchema>).map(([name, asSent]) => {
    const { description, ...schema } = parsed[name]?.type === 'boolean' ? parsed[name] : asSent;
    return { name, in: 'query', required: required.includes(name), description, schema };
  });
}
