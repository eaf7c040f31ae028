import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { type Definition, mistakesIn } from '../campaigns/definition';
import { type FollowUpDefinition, followUpSchema } from '../campaigns/follow-up-definition';
import { campaignFileSchema, contacts, readYaml } from '../campaigns/yaml';
import type { Selection } from '../lists/selection';
import { errorCode, errorMessage, Refusal } from '../platform/errors';
import { requireFile } from './files';

export interface CampaignFile {
  definition: Definition;
  /** The path of its contact file, or a saved list. */
  contacts: string | Selection;
  /** What its paths are relative to. */
  folder: string;
}

const MAX_FILE_BYTES = 1024 * 1024;

export function readCampaignFile(path: string): CampaignFile {
  const folder = resolve(dirname(path));
  const { data, refusalOf } = readYaml(readText(path), path, campaignFileSchema);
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
  const { data } = readYaml(readText(path), path, followUpSchema.extend({ contacts: contacts.optional() }));
  const { contacts: _unused, ...definition } = data;
  return { definition: definition as FollowUpDefinition, folder: resolve(dirname(path)) };
}

function readText(path: string): string {
  if (requireFile(path).size > MAX_FILE_BYTES)
    throw new Refusal(`${path} is larger than 1 MB. Is it the contact file?`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    const cause =
      errorCode(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA'
        ? `${path} is not UTF-8 text. Save it as UTF-8.`
        : errorMessage(error);
    throw new Refusal(`Cannot read the campaign file: ${cause}`);
  }
}
