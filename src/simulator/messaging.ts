import type { Parts } from './parts';
import { TextCentre } from './text-centre';

export type Messaging = TextCentre;

export function addMessaging({ app, endpoint, world, webhooks }: Parts): Messaging {
  const centre = new TextCentre(world, webhooks);
  app.post(
    '/v2/messages',
    endpoint('send_message', ({ body }) => centre.send(body)),
  );
  app.get('/texts', (_request, response) => void response.json(centre.record));
  app.post(
    '/texts',
    endpoint('inject_text', ({ body }) => ({ data: centre.receive(body) })),
  );
  return centre;
}
