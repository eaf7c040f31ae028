import { z } from 'zod';
import { referenceIn } from './message-events';

// An event as Telnyx sent it, less everything that names a person, an account or a call.

const word = z.coerce
  .string()
  .regex(/^(?!undefined$|null$)[\w.*#]{1,40}$/)
  .optional()
  .catch(undefined);

const payload = z.object({
  result: word,
  status: word,
  digit: word,
  digits: word,
  hangup_cause: word,
  hangup_source: word,
  sip_hangup_cause: word,
  billed_duration_secs: word,
  total_cost: word,
  parts: word,
  encoding: word,
  to: z.array(z.object({ status: word })).catch([]),
  errors: z.array(z.object({ code: word })).catch([]),
  cost: z.object({ amount: word }).catch({}),
  webhook_url: z.string().catch(''),
});

const envelope = z.object({
  data: z.object({ payload: z.record(z.string(), z.unknown()) }),
  meta: z.object({ attempt: z.int() }).catch({ attempt: 1 }),
});

export interface Sketch {
  /** Statuses, causes and counts, under Telnyx's names. */
  values: Record<string, string>;
  /** The names of all that the payload holds. */
  fields: string[];
  /** Which of Telnyx's tries at delivering it this was. */
  attempt: number;
  /** The payload itself shows our reference. */
  showsReference: boolean;
}

export function sketchOf(body: Buffer): Sketch {
  const { data, meta } = envelope.parse(JSON.parse(body.toString()));
  const { to, errors, cost, webhook_url, ...plain } = payload.parse(data.payload);
  const values = {
    ...plain,
    status: plain.status ?? to[0]?.status,
    error: errors[0]?.code,
    cost: cost.amount,
  };
  return {
    values: Object.fromEntries(
      Object.entries(values).filter((entry): entry is [string, string] => Boolean(entry[1])),
    ),
    fields: Object.keys(data.payload).sort(),
    attempt: meta.attempt,
    showsReference: Boolean(referenceIn(webhook_url)),
  };
}
