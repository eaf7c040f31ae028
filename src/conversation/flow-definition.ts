import { z } from 'zod';
import { DURATION, durationMs } from '../platform/durations';
import { e164, flowKeyAction, keysOf, stepId } from './key-action';
import { prompt, template } from './prompts';

// A flow as its operator writes it. flow-mistakes.ts has what can be wrong between its steps.

const MOST_STEPS = 100;
const MOST_DIGITS = 20;
const MOST_LISTEN_SECS = 300;

const ID_FORM = 'must be a name of up to 24 letters, digits and single underscores, like first_question';
const id = stepId.pipe(
  z
    .string()
    .max(24, ID_FORM)
    .regex(/^[a-z][a-z0-9]*(_[a-z0-9]+)*$/, ID_FORM)
    .refine(
      (name) => !/^(end|voicemail|stop_.*)$/.test(name),
      'cannot be end or voicemail, or begin with stop_',
    ),
);

const span = (number: z.ZodNumber) =>
  z
    .strictObject({ min: number, max: number })
    .refine(({ min, max }) => min <= max, 'min must not be more than max');

const count = z.int().min(1).max(MOST_DIGITS);

const LISTEN_FORM = `must be a time span from 1s to ${MOST_LISTEN_SECS / 60}m, like 30s`;
const listen = z
  .string(LISTEN_FORM)
  .refine(
    (time) => DURATION.test(time) && durationMs(time) >= 1000 && durationMs(time) <= MOST_LISTEN_SECS * 1000,
    LISTEN_FORM,
  );

const values = z.preprocess(
  (wanted) =>
    [wanted].flat().map((value) => (value && typeof value === 'object' ? value : String(value ?? ''))),
  z.array(z.string().max(200)).min(1).max(100),
);

const fields = z.strictObject({
  id: id.optional(),
  when: z
    .record(z.string().min(1).max(200), values)
    .optional()
    .describe('The step is skipped unless these columns or earlier steps have these values'),
  say: prompt.optional(),
  ask: prompt.optional(),
  keys: keysOf(flowKeyAction)
    .refine((keys) => Object.keys(keys).length > 0, 'must not be empty')
    .optional(),
  digits: z.union([count, span(count)], 'must be a number of digits, or like {min: 1, max: 3}').optional(),
  range: span(z.int().min(0)).optional().describe('The least and the most that the digits may come to'),
  expect: template(200).optional().describe('Makes the digits an identity check, like `{{birth_year}}`'),
  listen: listen.optional().describe('How long a spoken answer is recorded for'),
  transfer: e164.optional(),
  reprompt: prompt.optional(),
  tries: z.int().min(1).max(5).optional(),
  goto: stepId.optional(),
  otherwise: stepId
    .optional()
    .describe('Where to go after no valid answer, or a transfer that nobody picks up'),
});

export type FlowStep = z.output<typeof fields>;
type Field = keyof FlowStep;

const ANSWERS: Field[] = ['keys', 'digits', 'listen'];

/** A field makes sense only beside one of these. */
const NEEDS: Partial<Record<Field, Field[]>> = {
  ask: ANSWERS,
  keys: ['ask'],
  digits: ['ask'],
  listen: ['ask'],
  range: ['digits'],
  expect: ['digits'],
  reprompt: ['keys', 'digits'],
  tries: ['keys', 'digits'],
  otherwise: ['ask', 'transfer'],
};

/** A step has at most one of each group. */
const RIVALS: Field[][] = [
  ANSWERS,
  ['ask', 'say'],
  ['ask', 'transfer'],
  ['expect', 'range'],
  ['transfer', 'goto'],
];

const step = fields.superRefine((written, context) => {
  const has = (field: Field): boolean => written[field] !== undefined;
  const refuse = (message: string, ...path: Field[]): void =>
    context.addIssue({ code: 'custom', message, path });
  if (!(['say', 'ask', 'transfer', 'goto'] as const).some(has))
    return refuse('needs say, ask, transfer or goto');
  if (has('ask') && !has('id')) refuse('needs an id, which names its answer');
  for (const [field, needed] of Object.entries(NEEDS) as [Field, Field[]][])
    if (has(field) && !needed.some(has)) refuse(`needs ${needed.join(' or ')} in the same step`, field);
  for (const [first, second] of RIVALS.map((group) => group.filter(has)))
    if (second) refuse(`cannot be in the same step as ${first}`, second);
});

export const flow = z
  .array(step)
  .min(1)
  .max(MOST_STEPS)
  .describe('The steps of the call, in place of `message` and `keys`');

/** A step that asks nothing may go without an id. */
export const idsOf = (steps: FlowStep[]): string[] => steps.map((one, index) => one.id ?? `step${index + 1}`);

/** The ids of the steps that have an answer, in order. */
export const questionsOf = ({ flow: steps = [] }: { flow?: FlowStep[] | undefined }): string[] =>
  steps.flatMap((one) => (one.ask && one.id) || []);
