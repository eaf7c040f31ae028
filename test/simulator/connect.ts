import express from 'express';
import Telnyx from 'telnyx';
import { listen } from '../../src/platform/http';
import { startSimulator } from '../../src/simulator/simulator';
import { CALLER_ID } from '../support/phones';

/** What is stopped after each test. */
export const running = [];
afterEach(() => Promise.all(running.splice(0).map((part) => part.stop())));

/** The simulator, the unmodified SDK, and a receiver that checks signatures with the SDK. */
export async function connect({ seed = 1, timeScale = 100, behaviour = {}, answer = (_event) => 200 } = {}) {
  const simulator = await startSimulator({ seed, timeScale, behaviour });
  const {
    TELNYX_API_KEY: apiKey,
    TELNYX_BASE_URL: baseURL,
    TELNYX_PUBLIC_KEY: publicKey,
    TELNYX_CONNECTION_ID: connection_id,
  } = simulator.env;
  const sdk = new Telnyx({ apiKey, baseURL, publicKey, maxRetries: 0 });
  const received = [];
  const app = express().post('/', express.text({ type: () => true }), async (request, response) => {
    const event = await sdk.webhooks.unwrap(request.body, { headers: request.headers });
    received.push(event);
    response.sendStatus(answer(event));
  });
  const receiver = await listen(app, { host: '127.0.0.1', port: 0, setting: 'the test' });
  simulator.behaviour.webhookUrl = receiver.url;
  running.push(simulator, receiver);
  const dial = (to, more = {}) =>
    sdk.calls.dial({ connection_id, from: CALLER_ID, to, retry_on_timeout: false, ...more });
  return { simulator, sdk, received, receiver, dial, connection_id };
}
