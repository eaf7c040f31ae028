import { EventEmitter } from 'node:events';
import type { Redis } from 'ioredis';
import { hint } from './redis';

/** What has changed, for those who wait to dial. */
export type Notice =
  | { about: 'anything' }
  | { about: 'campaign'; campaignId: string }
  /** A call has ended, or has been corrected. */
  | { about: 'call'; campaignId: string | null };

/** Says "look again" to every process. Notices can be lost, so whoever waits also polls. */
export interface Notices {
  publish(notice: Notice): void;
  /** Calls `listener` on each notice, until the returned function is called. */
  subscribe(listener: (notice: Notice) => void): () => void;
  close(): void;
}

export function openNotices(redis: Redis): Notices {
  const channel = `${redis.options.keyPrefix}notices`;
  const sender = Math.random();
  const local = new EventEmitter();
  const subscriber = redis.duplicate({ lazyConnect: false, autoResubscribe: false });
  subscriber.on('error', () => undefined);
  subscriber.on('ready', () => void hint(subscriber.subscribe(channel)));
  subscriber.on('message', (_channel, message: string) => {
    const [from, notice] = JSON.parse(message) as [number, Notice];
    if (from !== sender) local.emit('notice', notice);
  });
  return {
    publish(notice) {
      local.emit('notice', notice);
      void hint(redis.publish(channel, JSON.stringify([sender, notice])));
    },
    subscribe(listener) {
      local.on('notice', listener);
      return () => local.off('notice', listener);
    },
    close: () => subscriber.disconnect(),
  };
}
