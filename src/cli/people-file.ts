import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { z } from 'zod';
import { e164 } from '../conversation/call-definition';
import { errorMessage, Refusal } from '../platform/errors';
import { type Callee, HANG_UP } from '../simulator/callee';
import type { Behaviour } from '../simulator/world';
import { requireFile } from './files';

const MAX_FILE_BYTES = 1024 * 1024;
const SILENT = 'silent';
const OTHERS = ['machine', 'busy', 'no_answer', 'rejected', 'invalid'] as const;
const FORMS = `must be what they enter at each question, like [1985, 1, ${SILENT}, ${HANG_UP}], or one of ${OTHERS.join(', ')}, or {attempts: [...]} with one of those for each call`;

const STEADY: Partial<Callee> = { ringSecs: 3, verdictSecs: 2, hangsUpAt: null, beepSecs: 8 };

const call = z.union([
  z.enum(OTHERS).transform((is): Partial<Callee> => ({ ...STEADY, is })),
  z
    .array(z.union([z.enum([SILENT, HANG_UP]), z.string().regex(/^[\d*#]{1,30}$/)]))
    .transform((entries): Partial<Callee> => ({
      ...STEADY,
      is: 'person',
      answers: entries.map((keys) => (keys === SILENT ? '' : keys)),
    })),
]);

const calls = z.union([
  call.transform((only) => [only]),
  z.strictObject({ attempts: z.array(call).min(1) }).transform(({ attempts }) => attempts),
]);

/** Reads a file that says what each number does when the simulator rings it. The last of its attempts repeats. */
export function readPeopleFile(path: string): NonNullable<Behaviour['callee']> {
  if (requireFile(path).size > MAX_FILE_BYTES) throw new Refusal(`${path} is larger than 1 MB.`);
  const people = new Map<string, Partial<Callee>[]>();
  for (const [number, part] of Object.entries(readYaml(path))) {
    const [phone, attempts] = [e164.safeParse(number), calls.safeParse(part)];
    if (!phone.success)
      throw new Refusal(`${path}: "${number}" must be a phone number with + and its country code.`);
    if (!attempts.success) throw new Refusal(`${path}: ${number} ${FORMS}.`);
    people.set(phone.data, attempts.data);
  }
  return (to, attempt) => people.get(to)?.slice(0, attempt).at(-1);
}

function readYaml(path: string): object {
  try {
    // Every value stays text, so that 007 keeps its zeros.
    return Object(parse(readFileSync(path, 'utf8'), { schema: 'failsafe', logLevel: 'error' })) as object;
  } catch (error) {
    throw new Refusal(`${path}: ${errorMessage(error).split('\n')[0]}`);
  }
}
