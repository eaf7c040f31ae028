import { checkPublicHost, isPublicAddress, publicLookup } from '../../src/notifications/addresses';
import { openPoster } from '../../src/notifications/poster';
import { withRig } from '../support/rig';
import { startReceiver } from './receiver';

const LETTER = { headers: {}, body: '{}' };
/** Stands in for DNS. */
const resolving = (v4, v6 = []) => ({
  resolve4: async () => v4,
  resolve6: async () => v6,
  cancel: () => undefined,
});

test.each([
  ...[
    '127.0.0.1',
    '127.8.9.1',
    '0.0.0.0',
    '10.0.0.1',
    '172.31.255.255',
    '192.168.1.1',
    '169.254.1.1',
    '100.64.0.1',
  ],
  ...['224.0.0.1', '255.255.255.255', '::1', '::', 'fd00::1', 'fe80::1', '::ffff:127.0.0.1', '::7f00:1'],
  ...['64:ff9b::a00:1', '2002:a00:1::1'],
])('%s is not public', (address) => expect(isPublicAddress(address)).toBe(false));

test.each(['172.32.0.1', '100.128.0.1', '2600::1'])('%s is public', (address) =>
  expect(isPublicAddress(address)).toBe(true),
);

test.each(['2130706433', '0x7f.1', '[::ffff:7f00:1]', 'LOCALHOST.', 'app.localhost', 'example.com@10.0.0.1'])(
  'the host %s is seen to be private without DNS',
  (host) => expect(() => checkPublicHost(new URL(`http://${host}/`))).toThrow('private or loopback'),
);

test('a name gives its addresses only if all of them are public', async () => {
  const look = (...answers) =>
    new Promise((resolve) =>
      publicLookup(resolving(...answers))('hooks.test', { all: true }, (error, found) =>
        resolve(error?.message ?? found),
      ),
    );
  expect(await look(['172.32.0.1'], ['2600::1'])).toEqual([
    { address: '172.32.0.1', family: 4 },
    { address: '2600::1', family: 6 },
  ]);
  expect(await look(['172.32.0.1'], ['::1'])).toMatch('private or loopback');
  expect(await look([])).toBe('DNS gave no address for hooks.test');
});

describe('against servers on loopback', () => {
  let first, second;
  beforeEach(async () => ([first, second] = [await startReceiver(), await startReceiver()]));
  afterEach(() => Promise.all([first.stop(), second.stop()]));

  async function postOnce(url, options) {
    const poster = openPoster({ timeoutMs: 30_000, ...options });
    return poster.post(url, LETTER).finally(poster.close);
  }

  test('loopback is refused by address and after DNS, unless it is allowed', async () => {
    const guarded = { allowPrivate: false, resolver: resolving(['127.0.0.1']) };
    for (const url of [first.url, first.url.replace('127.0.0.1', 'hooks.test')])
      expect(await postOnce(url, guarded)).toEqual({ error: expect.stringContaining('private or loopback') });
    expect(first.requests).toEqual([]);
    expect(await postOnce(first.url, { allowPrivate: true })).toEqual({ status: 204 });
  });

  test('a redirect is not followed', async () => {
    first.reply = (response) => response.writeHead(307, { location: second.url }).end();
    expect((await postOnce(first.url, { allowPrivate: true })).error).toMatch('redirects are not followed');
    expect(second.requests).toEqual([]);
  });

  test('an answer that does not end is cut off, and counts by its status', async () => {
    first.reply = (response) => response.write(Buffer.alloc(100_000));
    expect(await postOnce(first.url, { allowPrivate: true, timeoutMs: 600_000 })).toEqual({ status: 200 });
  });

  test('a server that never answers runs into the deadline', async () => {
    first.reply = () => undefined;
    expect(await postOnce(first.url, { allowPrivate: true, timeoutMs: 100 })).toEqual({
      error: 'no answer within 0.1 s',
    });
  });

  test('by default, such an endpoint cannot be added', () =>
    withRig({ roles: ['api'] }, (rig) =>
      expect(rig.api.send('POST', '/webhooks', { url: first.url })).rejects.toThrow(
        'RINGTRUE_ALLOW_PRIVATE_WEBHOOKS',
      ),
    ));
});
