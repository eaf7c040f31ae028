import { pause } from './loop';

export interface Batcher<Item, Result> {
  add(item: Item): Promise<Result>;
  /** Items that have been added and not yet answered. */
  backlog(): number;
  idle(): Promise<void>;
}

/**
 * Group commit: items that arrive while one batch is being handled go into the next, so a lone item waits for
 * nothing and a crowd shares one round trip. `handle` returns one result per item, in order. Work that nobody
 * waits for can gather larger batches with a rest after each.
 */
export function batcher<Item, Result>(
  maxSize: number,
  handle: (items: Item[]) => Promise<Result[]>,
  restMs = 0,
): Batcher<Item, Result> {
  const waiting: { item: Item; resolve(result: Result): void; reject(error: unknown): void }[] = [];
  let inFlight = 0;
  let running: Promise<void> | undefined;

  async function drain(): Promise<void> {
    while (waiting.length > 0) {
      const batch = waiting.splice(0, maxSize);
      inFlight = batch.length;
      await handle(batch.map(({ item }) => item)).then(
        (results) => batch.forEach(({ resolve }, index) => resolve(results[index] as Result)),
        (error: unknown) => batch.forEach(({ reject }) => reject(error)),
      );
      inFlight = 0;
      if (restMs > 0 && waiting.length < maxSize) await pause(restMs);
    }
    running = undefined;
  }

  return {
    add: (item) =>
      new Promise((resolve, reject) => {
        waiting.push({ item, resolve, reject });
        running ??= new Promise(setImmediate).then(drain);
      }),
    backlog: () => waiting.length + inFlight,
    idle: async () => running,
  };
}
