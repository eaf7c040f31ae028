import { Readable } from 'node:stream';
import { CALLER_ID } from '../support/phones';

/** Creates a draft over a list of numbers or the text of a file, and gives its id. */
export async function draft(rig, contacts, definition = {}) {
  const { id } = await rig.api.send('POST', '/campaigns', {
    name: 'Test',
    from: [CALLER_ID],
    country: 'US',
    calling_hours: 'any',
    message: 'The water is off.',
    retry: { max_attempts: 1 },
    ...definition,
  });
  const file = Array.isArray(contacts) ? `phone\n${contacts.join('\n')}\n` : contacts;
  await rig.api.send('PUT', `/campaigns/${id}/contacts`, Readable.from([file]));
  return id;
}

export const planOf = (rig, id) => rig.api.get(`/campaigns/${id}/plan`);
export const start = (rig, id, options = {}) => rig.api.send('POST', `/campaigns/${id}/start`, options);
