import { parsePhoneNumberFromString } from 'libphonenumber-js/max';
import { z } from 'zod';
import { prompt } from './prompts';

function asE164(value: unknown): unknown {
  // YAML reads an unquoted +12025550100 as a number. One of ten digits or fewer may never have had a plus.
  const typed = typeof value === 'number' && value >= 1e10 ? `+${value}` : value;
  const number =
    typeof typed === 'string' ? parsePhoneNumberFromString(typed, { extract: false }) : undefined;
  return number?.isValid() && !number.ext ? number.number : value;
}

const PHONE_FORM = 'must be in quotes, with + and the country code, like "+12025550100"';
export const e164 = z.preprocess(asE164, z.string(PHONE_FORM).regex(/^\+[1-9]\d{6,14}$/, PHONE_FORM));

const ACTIONS = {
  record: z
    .preprocess((value) => (typeof value === 'object' ? value : String(value)), z.string().min(1).max(100))
    .optional(),
  say: prompt.optional(),
  repeat: z.boolean().optional(),
  opt_out: z.boolean().optional(),
  transfer: e164.optional(),
};

export type KeyDefinition = z.output<z.ZodObject<typeof ACTIONS>> & { goto?: string | undefined };

const FORM: z.core.$ZodObjectParams = {
  error: ({ code }) =>
    code === 'invalid_type' ? 'must be like {record: confirmed} or {opt_out: true}' : undefined,
};

const checked = <Schema extends z.ZodType<KeyDefinition>>(schema: Schema): Schema =>
  schema
    .refine((action) => Object.values(action).some(Boolean), 'needs record, say, repeat, opt_out or transfer')
    .refine(
      ({ repeat, ...others }) => !repeat || !Object.values(others).some(Boolean),
      'a key that repeats the message can do nothing else',
    )
    .refine(({ opt_out, transfer }) => !(opt_out && transfer), 'a key cannot both opt out and transfer')
    .refine(
      ({ opt_out, goto = 'end' }) => !opt_out || goto === 'end',
      'a key that opts out ends the call, so it can have no goto',
    );

/** YAML reads an unquoted 2 as a number. */
export const stepId = z.preprocess(
  (value) => (typeof value === 'number' ? String(value) : value),
  z.string().max(200).toLowerCase(),
);

export const keyAction = checked(z.strictObject(ACTIONS, FORM));
export const flowKeyAction = checked(z.strictObject({ ...ACTIONS, goto: stepId.optional() }, FORM));

export const keysOf = <Action extends z.ZodType>(action: Action): z.ZodRecord<z.ZodString, Action> =>
  z.record(z.string().regex(/^[0-9*]$/), action, {
    error: ({ code }) => (code === 'invalid_key' ? 'a key is one of 0 to 9, or "*"' : undefined),
  });
