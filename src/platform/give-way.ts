import { setImmediate as nextTurn } from 'node:timers/promises';

let queue: Promise<void> = Promise.resolve();

/**
 * Long work awaits this every few milliseconds. Only one waiter goes on in each turn of the event loop, so that webhooks
 * wait no longer for many files than for one.
 */
export const giveWay = (): Promise<void> => (queue = queue.then(() => nextTurn()));
