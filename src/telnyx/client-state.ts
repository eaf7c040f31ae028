import { z } from 'zod';

/** A call has a main leg, to or from the contact, and sometimes the leg of a transfer. */
export type LegName = 'main' | 'transfer';

/** What we ask the carrier to echo on every event of a leg. */
export interface Mark {
  installation: string;
  callId: string;
  leg: LegName;
  /** The command that set it, which ties the end of a speech to its start. */
  step: string;
}

const word = z.string().regex(/^\w{1,40}$/);
const encoded = z.compile(z.tuple([z.literal('ringtrue'), word, word, z.enum(['main', 'transfer']), word]));

export function encodeMark({ installation, callId, leg, step }: Mark): string {
  return Buffer.from(JSON.stringify(['ringtrue', installation, callId, leg, step])).toString('base64');
}

/** What every mark of an installation begins with. Base64 takes three bytes at a time. */
export function markPrefix(installation: string): string {
  const start = Buffer.from(JSON.stringify(['ringtrue', installation, '']).slice(0, -2));
  return start.subarray(0, start.length - (start.length % 3)).toString('base64');
}

/** Undefined for a `client_state` that is missing, cut short or someone else's. */
export function decodeMark(clientState: unknown, installation: string): Mark | undefined {
  if (typeof clientState !== 'string') return undefined;
  try {
    const [, owner, callId, leg, step] = encoded.parse(
      JSON.parse(Buffer.from(clientState, 'base64').toString()),
    );
    return owner === installation ? { installation, callId, leg, step } : undefined;
  } catch {
    return undefined;
  }
}
