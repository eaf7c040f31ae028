import { listen } from '../../src/platform/http';
import { readSettings } from '../../src/platform/settings';
import { connectTelnyx } from '../../src/telnyx/client';
import { MAX_RECORDING_BYTES } from '../../src/telnyx/recordings';

const local = { host: '127.0.0.1', port: 0, setting: 'the test' };
const asked = [];
let carrier, other, recordings;

beforeAll(async () => {
  other = await listen((request, response) => response.end(String(asked.push(request.url))), local);
  carrier = await listen(({ url }, response) => {
    const listed = (id, call_leg_id) => ({
      id,
      call_leg_id,
      recording_started_at: '2030-01-01T00:00:00Z',
      download_urls: { mp3: 'x' },
    });
    if (url === '/moved') response.writeHead(302, { location: other.url }).end();
    else if (url === '/long') response.end(Buffer.alloc(MAX_RECORDING_BYTES + 1));
    else if (url === '/expired') response.writeHead(403).end('expired');
    else
      response
        .setHeader('content-type', 'application/json')
        .end(JSON.stringify({ data: [listed('theirs', 'b'), listed('ours', 'a')] }));
  }, local);
  const env = { TELNYX_API_KEY: 'KEY', TELNYX_CONNECTION_ID: '1', TELNYX_BASE_URL: `${carrier.url}/v2` };
  ({ recordings } = connectTelnyx(readSettings(env), 'test'));
});
afterAll(() => Promise.all([carrier.stop(), other.stop()]));

test("another leg's recording is not taken, even if Telnyx lists it", async () =>
  expect((await recordings.ofLeg('a')).recordings.map(({ id }) => id)).toEqual(['ours']));

test('a download that is too long, refused, redirected or not https gives no audio', async () => {
  const links = [...['long', 'expired', 'moved'].map((path) => `${carrier.url}/${path}`), other.url];
  expect(await Promise.all(links.map((link) => recordings.download({ link })))).toEqual(
    ['it is over 12 MB', 'HTTP 403', 'no whole reply came', 'its link is not https'].map((error) => ({
      error,
    })),
  );
  expect(asked).toEqual([]);
});
