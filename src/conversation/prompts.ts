import { z } from 'zod';
import { MAX_AUDIO_SECS } from './script';
import { templateProblem } from './template';
import { inEachLanguage, LANGUAGE_FORMS } from './wording';

/** Telnyx's limit for one speech. */
export const MAX_SPEECH_CHARS = 3000;

const isUrl = (audio: string): boolean => /^https?:\/\//i.test(audio);

export const template = (maxChars: number): z.ZodString =>
  z
    .string()
    .trim()
    .min(1, 'is empty')
    .max(maxChars, { error: `is longer than ${maxChars} characters`, abort: false })
    .superRefine((text, context) => {
      const message = text.length <= maxChars && templateProblem(text);
      if (message) context.addIssue({ code: 'custom', message, continue: true });
    });

const secs = z.number().positive().max(MAX_AUDIO_SECS, `can be ${MAX_AUDIO_SECS} seconds at most`);

const audio = z
  .string()
  .trim()
  .min(1, 'is empty')
  .refine((source) => !source.includes('{{'), 'cannot take values from the contact file')
  .refine(
    (source) => !source.includes('://') || (isUrl(source) && URL.canParse(source)),
    'must be a file, or a URL that starts with https:// or http://',
  );

export const PROMPT_FORMS = `must be text to speak, or {audio: FILE or URL}, ${LANGUAGE_FORMS}`;

// Nobody wants a file's name read aloud.
const fileAsAudio = (value: unknown): unknown =>
  typeof value === 'string' && /^(https?:\/\/\S+|\S+\.(mp3|wav))$/i.test(value) ? { audio: value } : value;

const FORMS = [
  template(MAX_SPEECH_CHARS),
  z.strictObject({ audio, secs: secs.default(120) }),
  z.strictObject({ media: z.string().regex(/^ringtrue-\w{40}\.(mp3|wav)$/), secs }),
] as const;

/** Something to say: text, SSML, audio at a URL or in a local file, or audio that has been uploaded. */
export type Prompt = z.output<(typeof FORMS)[number]>;

/** A prompt, or one for each language. */
export const prompt = z.preprocess(
  fileAsAudio,
  z.union([...FORMS, inEachLanguage(z.preprocess(fileAsAudio, z.union(FORMS, PROMPT_FORMS)))], {
    error: ({ input }) => (input === undefined ? 'is required' : PROMPT_FORMS),
  }),
);

/** The path of a prompt's audio, if that is a file on the operator's machine. */
export const localAudioOf = (said: Prompt): string | undefined =>
  typeof said !== 'string' && 'audio' in said && !isUrl(said.audio) ? said.audio : undefined;
