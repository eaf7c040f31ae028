import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { UploadedAudio } from '../api/routes/media';
import { mapPrompts, promptsOf } from '../conversation/call-definition';
import type { Definition } from '../campaigns/definition';
import { localAudioOf } from '../conversation/prompts';
import { errorMessage, Refusal } from '../platform/errors';
import type { ApiClient } from './api-client';

/** Uploads the audio files that a campaign names, relative to `folder`, and gives the definition that plays the uploads. */
export async function uploadLocalAudio(
  api: ApiClient,
  definition: Definition,
  folder: string,
  tenant: string | undefined,
): Promise<Definition> {
  const uploads = new Map<string | undefined, UploadedAudio>();
  for (const [field, said] of promptsOf(definition)) {
    const file = localAudioOf(said);
    if (!file || uploads.has(file)) continue;
    const path = resolve(folder, file);
    if (!(await stat(path).catch(() => undefined))?.isFile())
      throw new Refusal(`${field}: there is no audio file ${path}`);
    try {
      uploads.set(file, await api.send('POST', '/media', createReadStream(path), { tenant }));
    } catch (error) {
      throw new Refusal(`${field}: ${file}: ${errorMessage(error)}`, 'invalid', { cause: error });
    }
  }
  return mapPrompts(definition, (said) => uploads.get(localAudioOf(said)) ?? said);
}
