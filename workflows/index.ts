export { call } from './call';
export { campaign } from './campaign';
export * from './inbox';
export { reconcile } from './reconcile';

// The SDK records a stack for every promise, for its stack trace query. That is a tenth of a worker's CPU, and each
// workflow says what it waits for in its details instead.
Error.stackTraceLimit = 0;
