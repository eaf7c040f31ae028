import { z } from 'zod';

/** Telnyx's limit for one speech. */
export const MAX_SPEECH_CHARS = 3000;

export const e164 = z
  .string('must be in quotes, like "+12025550100"')
  .regex(/^\+[1-9]\d{6,14}$/, 'must be in E.164, like "+12025550100"');
const text = z.string().trim().min(1).max(MAX_SPEECH_CHARS);

const prompt = z.union([
  text,
  z.strictObject({
    audio: z.url({ protocol: /^https?$/ }),
    secs: z.number().positive().max(540).default(120),
  }),
]);

const keyAction = z.strictObject({
  record: z.string().min(1).max(100).optional(),
  say: prompt.optional(),
  repeat: z.boolean().optional(),
  opt_out: z.boolean().optional(),
  transfer: e164.optional(),
});

/** The part of a campaign that says what happens on each call. */
export const callDefinition = z.strictObject({
  from: z.array(e164).min(1).max(100),
  message: prompt,
  voicemail: z.union([prompt, z.literal(false)]).optional(),
  keys: z.record(z.string().regex(/^[0-9*]$/, 'a key is one of 0 to 9, or *'), keyAction).default({}),
  voice: z.string().min(1).default('AWS.Polly.Joanna'),
  phrases: z
    .strictObject({
      opted_out: prompt.default('You will not be called again. Goodbye.'),
      transfer_failed: prompt.default('Sorry, nobody is available to take your call. Goodbye.'),
      reprompt: prompt.optional(),
    })
    .prefault({}),
  detection: z.enum(['standard', 'premium', 'none']).default('standard'),
  ring_secs: z.int().min(5).max(120).default(30),
  max_transfers: z.int().min(1).max(10_000).default(1),
});

export type CallDefinition = z.output<typeof callDefinition>;
export type Prompt = z.output<typeof prompt>;

/** The channels that a campaign keeps free for its transfers while it has calls up. */
export function reservedChannels({
  keys,
  max_transfers,
}: Pick<CallDefinition, 'keys' | 'max_transfers'>): number {
  return Object.values(keys).some(({ transfer }) => transfer) ? max_transfers : 0;
}
