import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import {
  type Document,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
} from 'yaml';
import { z } from 'zod';
import { type Definition, definitionSchema, type Mistake, mistakesIn } from '../campaigns/definition';
import { type FollowUpDefinition, followUpSchema } from '../campaigns/follow-up-definition';
import { type Selection, selection } from '../lists/selection';
import { errorCode, errorMessage, Refusal } from '../platform/errors';
import { inPlainWords, mistakesOf } from './campaign-mistakes';
import { requireFile } from './files';

export interface CampaignFile {
  definition: Definition;
  /** The path of its contact file, or a saved list. */
  contacts: string | Selection;
  /** What its paths are relative to. */
  folder: string;
}

const contacts = z.union([z.string().min(1), selection], "must be a file's name, or like {list: NAME}");

export const campaignFileSchema = definitionSchema.extend({ contacts });

const MAX_FILE_BYTES = 1024 * 1024;
const MOST_MISTAKES = 20;
const SPOKEN =
  /^(message|voicemail|ask|say|recorded|opted_out|transfer_failed|reprompt|callback|text|text_unreached)$/;
const NAMES = /^(name|reference|sheet|contacts|list|id_column|caller_name|record)$/;
const SWITCHES = /^(urgent|voicemail|opt_out|repeat|detection)$/;
const QUOTING = ' Put quotes around a text that begins with {{ or holds ": ", and around the key "*".';

export function readCampaignFile(path: string): CampaignFile {
  const { data, refusalOf, folder } = readYaml(path, campaignFileSchema);
  const { contacts: named, ...definition } = data as Definition & Pick<CampaignFile, 'contacts'>;
  const found = typeof named === 'string' ? resolve(folder, named) : named;
  const mistakes = mistakesIn(definition);
  if (typeof found === 'string' && (statSync(found, { throwIfNoEntry: false })?.isDirectory() ?? true))
    mistakes.push({ path: ['contacts'], message: `there is no file ${found}` });
  if (mistakes.length > 0) throw refusalOf(mistakes);
  return { definition, contacts: found, folder };
}

/** It may be a copy of the first campaign's file, whose `contacts` then say nothing. */
export function readFollowUpFile(path: string): { definition: FollowUpDefinition; folder: string } {
  const { data, folder } = readYaml(path, followUpSchema.extend({ contacts: contacts.optional() }));
  const { contacts: _unused, ...definition } = data;
  return { definition: definition as FollowUpDefinition, folder };
}

/** Each mistake in the file is named with its line. */
function readYaml<Data>(
  path: string,
  schema: z.ZodType<Data>,
): { data: Data; folder: string; refusalOf: (mistakes: Mistake[]) => Refusal } {
  const lines = new LineCounter();
  const document = parseDocument(readText(path), {
    lineCounter: lines,
    prettyErrors: false,
    logLevel: 'error',
  });
  const refusal = (found: { offset: number | undefined; message: string }[]): Refusal =>
    new Refusal(
      found
        .slice(0, MOST_MISTAKES)
        .map(
          ({ offset, message }) =>
            `${path}${offset === undefined ? '' : `:${lines.linePos(offset).line}`}: ${message}`,
        )
        .join('\n'),
    );
  const refusalOf = (mistakes: Mistake[]): Refusal =>
    refusal(
      mistakes.map(({ path: keys, message }) => ({
        offset: offsetOf(document, keys),
        message: [keys.join('.'), message].filter(Boolean).join(': '),
      })),
    );

  const [error] = document.errors;
  if (error) {
    const quoting = /IMPLICIT_KEY|UNEXPECTED_TOKEN|BAD_ALIAS/.test(error.code) ? QUOTING : '';
    throw refusal([{ offset: error.pos[0], message: `${error.message}.${quoting}` }]);
  }
  const misread = readAsMeant(document);
  if (misread.length > 0) throw refusal(misread);

  const parsed = schema.safeParse(document.toJS(), { error: inPlainWords });
  if (!parsed.success) throw refusalOf(mistakesOf(parsed.error.issues));
  return { data: parsed.data, folder: resolve(dirname(path)), refusalOf };
}

/** Mends what YAML reads otherwise than people mean it, and gives what cannot be mended. */
function readAsMeant(document: Document): { offset: number | undefined; message: string }[] {
  const misread: ReturnType<typeof readAsMeant> = [];
  visit(document, {
    Alias(_key, alias) {
      if (!alias.resolve(document))
        misread.push({ offset: alias.range?.[0], message: 'put quotes around a text that begins with *' });
    },
    Scalar(_key, scalar) {
      if (typeof scalar.value === 'number' && /^\+\d{7}/.test(scalar.source ?? ''))
        scalar.value = scalar.source;
    },
    Pair(_key, { key, value }, parents) {
      if (!isScalar(key) || !isScalar(value) || value.type !== 'PLAIN' || !value.source) return;
      const field = String(key.value);
      const holder = parents.findLast(isPair);
      const isSpoken =
        SPOKEN.test(field) ||
        (isScalar(holder?.key) && SPOKEN.test(String(holder.key.value)) && !/^(audio|media)$/.test(field));
      if (NAMES.test(field)) value.value = value.source;
      else if (SWITCHES.test(field) && /^(yes|no|on|off)$/i.test(value.source))
        value.value = /^(yes|on)$/i.test(value.source);
      else if (isSpoken && typeof value.value === 'string' && value.comment)
        misread.push({
          offset: value.range?.[0],
          message: `${field}: what follows # would not be spoken; put quotes around the text`,
        });
    },
  });
  return misread;
}

/** Where the deepest of these keys that is in the file stands. */
function offsetOf(document: Document, keys: PropertyKey[]): number | undefined {
  let node: unknown = document.contents;
  let offset: number | undefined;
  for (const name of keys) {
    const pair = isMap(node) ? node.items.find(({ key }) => String(key) === String(name)) : undefined;
    node = isSeq(node) ? node.items[Number(name)] : pair?.value;
    const marker = pair?.key ?? node;
    if (isNode(marker)) offset = marker.range?.[0];
  }
  return offset;
}

function readText(path: string): string {
  if (requireFile(path).size > MAX_FILE_BYTES)
    throw new Refusal(`${path} is larger than 1 MB. Is it the contact file?`);
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
    // Text copied from a web page has no-break spaces, which YAML does not take for spaces.
    return text.replace(/\r\n?/g, '\n').replaceAll('\u00A0', ' ');
  } catch (error) {
    const cause =
      errorCode(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA'
        ? `${path} is not UTF-8 text. Save it as UTF-8.`
        : errorMessage(error);
    throw new Refusal(`Cannot read the campaign file: ${cause}`);
  }
}
