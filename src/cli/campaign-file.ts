import { existsSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isNode, LineCounter, parseDocument } from 'yaml';
import { z } from 'zod';
import { type Definition, definitionSchema } from '../campaigns/definition';
import { errorMessage, Refusal } from '../platform/errors';

export interface CampaignFile {
  definition: Definition;
  contactsPath: string;
}

const fileSchema = definitionSchema.extend({ contacts: z.string().min(1) });

/** Reads a campaign's YAML file. Each mistake in it is named with its line. */
export function readCampaignFile(path: string): CampaignFile {
  const lines = new LineCounter();
  const document = parseDocument(readText(path), { lineCounter: lines, prettyErrors: false });
  const at = (offset: number): string => `${path}:${lines.linePos(offset).line}`;
  if (document.errors.length > 0)
    throw new Refusal(document.errors.map(({ pos, message }) => `${at(pos[0])}: ${message}`).join('\n'));

  const parsed = fileSchema.safeParse(document.toJS(), {
    error: ({ input }) => (input === undefined ? 'is required' : undefined),
  });
  if (!parsed.success) {
    const mistakes = parsed.error.issues.map((issue) => {
      const keys = [...issue.path, ...(issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])];
      const node = document.getIn(keys, true);
      return `${isNode(node) && node.range ? at(node.range[0]) : path}: ${[issue.path.join('.'), issue.message].filter(Boolean).join(': ')}`;
    });
    throw new Refusal(mistakes.join('\n'));
  }
  const { contacts, ...definition } = parsed.data;
  const contactsPath = resolve(dirname(path), contacts);
  if (!existsSync(contactsPath)) throw new Refusal(`${path}: contacts: there is no file ${contactsPath}`);
  return { definition: definition as Definition, contactsPath };
}

function readText(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    throw new Refusal(`Cannot read the campaign file: ${errorMessage(error)}`);
  }
}
