import { z } from 'zod';
import { WEBHOOK_PAYLOADS, WEBHOOK_TYPES, webhookBody, type WebhookType } from '../notifications/payloads';
import { KEPT_HOURS } from '../operations/idempotency';
import { readManifest } from '../platform/paths';
import { idempotencyKey } from './idempotency';
import { problemSchema } from './problems';
import type { Route } from './route';

const PATH_PARAMETER = /:(\w+)/g;

function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output'): z.core.JSONSchema.BaseSchema {
  const { $schema, ...described } = z.toJSONSchema(schema, { io, unrepresentable: 'any', override: tidy });
  return described;
}

/** Replies may gain fields, and a format says more than the pattern and the bounds that zod adds to it. */
function tidy({
  zodSchema,
  jsonSchema,
}: {
  zodSchema: unknown;
  jsonSchema: z.core.JSONSchema.BaseSchema;
}): void {
  if (zodSchema instanceof z.ZodObject && !zodSchema.def.catchall) delete jsonSchema.additionalProperties;
  if (jsonSchema.format) delete jsonSchema.pattern;
  if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
}

const asJson = (schema: z.ZodType, io: 'input' | 'output'): object => ({
  'application/json': { schema: jsonSchemaOf(schema, io) },
});

function parametersOf({ method, path, query, reply }: Route): object[] {
  const { properties = {}, required = [] } = query ? jsonSchemaOf(query, 'input') : {};
  return [
    ...[...path.matchAll(PATH_PARAMETER)].map(([, name]) => ({
      name,
      in: 'path',
      required: true,
      schema: { type: 'string' },
    })),
    ...Object.entries(properties).map(([name, property]) => {
      const { description, ...schema } = property as z.core.JSONSchema.BaseSchema;
      return { name, in: 'query', required: required.includes(name), description, schema };
    }),
    ...(method === 'get' || reply === 'csv' ? [] : [{ $ref: '#/components/parameters/IdempotencyKey' }]),
  ];
}

function requestBodyOf({ takesFile, body }: Route): object | undefined {
  if (takesFile) {
    const schema = { type: 'string', format: 'binary' };
    return {
      description: 'The file itself',
      required: true,
      content: { 'application/octet-stream': { schema } },
    };
  }
  return body && { required: !body.safeParse({}).success, content: asJson(body, 'input') };
}

function operationOf(route: Route): object {
  const { method, path, summary, access, reply } = route;
  const words = path.replace(PATH_PARAMETER, 'by/$1').split(/\W+/);
  return {
    operationId: method + words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join(''),
    tags: [path.split('/')[1]],
    summary,
    description:
      access === 'operator' ? "Needs the operator's key." : "A tenant's key is kept to that tenant.",
    parameters: parametersOf(route),
    requestBody: requestBodyOf(route),
    responses: {
      200: {
        description: 'Done',
        content: reply === 'csv' ? { 'text/csv': { schema: { type: 'string' } } } : asJson(reply, 'output'),
      },
      default: { $ref: '#/components/responses/Problem' },
    },
  };
}

function webhookOf(type: WebhookType): object {
  const headers = ['webhook-id', 'webhook-timestamp', 'webhook-signature'];
  return {
    post: {
      summary: WEBHOOK_PAYLOADS[type].description,
      description: "Signed with the endpoint's secret, as Standard Webhooks lays down.",
      security: [],
      parameters: headers.map((name) => ({ name, in: 'header', required: true, schema: { type: 'string' } })),
      requestBody: { required: true, content: asJson(webhookBody(type), 'output') },
      responses: { '2XX': { description: 'Received. After any other answer it is sent again.' } },
    },
  };
}

export function openApiDocument(routes: Route[]): object {
  const { version, description } = readManifest();
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes)
    (paths[`/v1${route.path.replace(PATH_PARAMETER, '{$1}')}`] ??= {})[route.method] = operationOf(route);
  return {
    openapi: '3.1.0',
    info: { title: 'Ringtrue', version, description },
    security: [{ apiKey: [] }],
    paths,
    webhooks: Object.fromEntries(WEBHOOK_TYPES.map((type) => [type, webhookOf(type)])),
    components: {
      securitySchemes: { apiKey: { type: 'http', scheme: 'bearer' } },
      parameters: {
        IdempotencyKey: {
          name: 'Idempotency-Key',
          in: 'header',
          description: `For ${KEPT_HOURS} hours, a repeat under the same key gets the first reply and does nothing`,
          schema: jsonSchemaOf(idempotencyKey, 'input'),
        },
      },
      responses: {
        Problem: {
          description: 'Problem details (RFC 9457)',
          content: { 'application/problem+json': { schema: jsonSchemaOf(problemSchema, 'output') } },
        },
      },
    },
  };
}
