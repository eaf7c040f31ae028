import { z } from 'zod';
import { campaignFileSchema } from '../campaigns/yaml';
import { FIELD_HELP } from './field-help';

type JsonSchema = z.core.JSONSchema.BaseSchema;

/** Some fields tidy a value before they check it, which JSON Schema cannot say. These show what else such a field takes. */
const SPELLINGS: [samples: unknown[], form: JsonSchema][] = [
  [['+1 202 555 0100', 'English'], { type: 'string' }],
  [[12025550100], { type: 'number' }],
  [[false], { type: 'boolean' }],
];

function allowSpellings({ zodSchema, jsonSchema }: { zodSchema: unknown; jsonSchema: JsonSchema }): void {
  if (!(zodSchema instanceof z.ZodPipe && zodSchema.in instanceof z.ZodTransform)) return;
  const others = SPELLINGS.filter(([samples]) => samples.some((one) => zodSchema.safeParse(one).success));
  const tidied = { ...jsonSchema };
  for (const name of Object.keys(jsonSchema)) jsonSchema[name] = undefined;
  jsonSchema.anyOf = [tidied, ...others.map(([, form]) => form)];
}

/** The campaign file's JSON Schema, for editors. It is made from the schema that Ringtrue checks the file with. */
export function campaignJsonSchema(): string {
  const schema = z.toJSONSchema(campaignFileSchema, {
    target: 'draft-7',
    io: 'input',
    unrepresentable: 'any',
    override: allowSpellings,
  });
  for (const [name, field] of Object.entries(schema.properties as Record<string, JsonSchema>))
    field.description ??= FIELD_HELP[name];
  return `${JSON.stringify({ title: 'Ringtrue campaign', ...schema }, null, 2)}\n`;
}
