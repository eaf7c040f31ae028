import { z } from 'zod';
import { uploadAudio } from '../../campaigns/audio';
import { actingTenant, route } from '../route';

const uploadedAudio = z.object({ media: z.string(), secs: z.number() });

/** It can stand wherever a campaign takes something to say. */
export type UploadedAudio = z.infer<typeof uploadedAudio>;

export const mediaRoutes = [
  route({
    method: 'post',
    path: '/media',
    summary: 'Upload a WAV or MP3 file for campaigns to play',
    access: 'tenant',
    takesFile: true,
    query: z.object({ tenant: z.string().optional() }),
    reply: uploadedAudio,
    handle: ({ context, key, query, request }) =>
      uploadAudio(context, actingTenant(key, query.tenant), request),
  }),
];
