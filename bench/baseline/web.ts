import express from 'express';
import { type CallEvent, dials, events, redis, setting, telnyx, texts } from './shared';

const SEEN_SECS = 3600;

express()
  .get('/readyz', (_request, response) => void response.end())
  .post('/webhook', express.text({ type: 'application/json' }), async (request, response) => {
    const headers = request.headers as Record<string, string>;
    const verified = await telnyx.webhooks.unwrap(request.body as string, { headers }).catch(() => undefined);
    if (!verified) return void response.sendStatus(401);
    const event = (verified as { data: CallEvent }).data;
    if (await redis.set(`webhook:${event.id}`, '1', 'EX', SEEN_SECS, 'NX'))
      await events.add('event', { do: 'handle', event });
    response.end();
  })
  .post('/campaigns', express.json({ limit: '1mb' }), async (request, response) => {
    const { phones, message, by } = request.body as {
      phones: string[];
      message: string;
      by: 'dial' | 'text';
    };
    await (by === 'dial' ? dials : texts).addBulk(
      phones.map((to) => ({ name: by, data: { do: by, to, message } })),
    );
    response.end();
  })
  .listen(Number(setting('PORT')), '127.0.0.1');
