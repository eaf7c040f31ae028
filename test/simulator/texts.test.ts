import { randomUUID } from 'node:crypto';
import { listen } from '../../src/platform/http';
import { readSettings } from '../../src/platform/settings';
import { startSimulator } from '../../src/simulator/simulator';
import { connectTelnyx } from '../../src/telnyx/client';
import { CALLER_ID, phone } from '../support/phones';
import { until } from '../support/wait';

let simulator, receiver, telnyx;
const posted = [];
beforeAll(async () => {
  simulator = await startSimulator({ seed: 1, timeScale: 200 });
  // Only the profile's URL works.
  receiver = await listen(
    (request, response) => {
      posted.push(request.url);
      response.writeHead(request.url === '/profile' ? 200 : 503).end();
    },
    { host: '127.0.0.1', port: 0, setting: '' },
  );
  simulator.messaging.setup.profile().webhook_url = `${receiver.url}/profile`;
  telnyx = connectTelnyx(readSettings({ ...simulator.env, RINGTRUE_PUBLIC_URL: receiver.url }), 'test');
});
afterAll(() => Promise.all([simulator.stop(), receiver.stop()]));

const send = (to, reference = randomUUID()) =>
  telnyx.messaging.send({ from: CALLER_ID, to, text: 'Hello.', reference });

test("a send's URL is tried before its profile's, and the delivery log keeps our reference", async () => {
  const reference = randomUUID();
  simulator.messaging.quirks.reportShowsUrl = false;
  await send(phone(0), reference);
  const deliveries = await until(async () => {
    const found = (await telnyx.deliveries({})).deliveries;
    return found.length === 2 && found;
  }, 'both reports');
  const own = `/webhook/telnyx?send=${reference}`;
  expect(posted.slice(0, 3)).toEqual([own, own, own]);
  expect(posted.toSorted()).toEqual([...Array(2).fill('/profile'), ...Array(6).fill(own)]);
  expect(deliveries.map(({ event }) => event.meaning.reference)).toEqual([reference, reference]);
});

test('a text abroad is refused with 409, first for its country and then for its sender', async () => {
  const profile = simulator.messaging.setup.profile();
  const abroad = () => send('+447700900123');
  expect((await abroad()).error).toMatch(/^409 40309/);
  profile.whitelisted_destinations = ['*'];
  expect((await abroad()).error).toMatch(/^409 40306/);
  profile.alpha_sender = 'Elm';
  expect((await abroad()).result).toBe('accepted');
});
