import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { selfSigned } from '../support/certificate';
import { folderWith, startCli } from '../support/cli';
import { phone } from '../support/phones';
import { LISTENER, startRig } from '../support/rig';
import { until } from '../support/wait';

// Node reads the certificates that it trusts when it starts, so the worker is a process of its own.

async function serveHttps({ certificate, key }) {
  const requests = [];
  const server = createServer(
    { cert: readFileSync(certificate), key: readFileSync(key) },
    async (request, response) => {
      requests.push({ headers: request.headers, body: await text(request), name: request.socket.servername });
      response.writeHead(204).end();
    },
  ).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { server, requests, url: `https://localhost:${server.address().port}/hooks` };
}

let rig, worker, good, untrusted, misnamed;
beforeAll(async () => {
  const pairs = [await selfSigned(), await selfSigned(), await selfSigned('DNS:other.example')];
  const trusted = folderWith({
    'ca.pem': [pairs[0], pairs[2]].map(({ certificate }) => readFileSync(certificate)).join(''),
  });
  rig = await startRig({
    roles: ['relay', 'api'],
    env: { RINGTRUE_ALLOW_PRIVATE_WEBHOOKS: 'true' },
    behaviour: { everyCallee: LISTENER },
  });
  [good, untrusted, misnamed] = await Promise.all(pairs.map(serveHttps));
  for (const receiver of [good, untrusted, misnamed])
    Object.assign(
      receiver,
      await rig.api.send('POST', '/webhooks', { url: receiver.url, events: ['call.ended'] }),
    );
  worker = startCli(['worker'], { ...rig.env, NODE_EXTRA_CA_CERTS: join(trusted, 'ca.pem') });
  await rig.run([phone(0)]);
}, 60_000);
afterAll(async () => {
  worker.child.kill();
  await worker.exited;
  await rig.stop();
  for (const { server } of [good, untrusted, misnamed]) server.close();
});

test('an event arrives signed at a server whose certificate is trusted', async () => {
  const { headers, body, name } = await until(() => good.requests[0], 'the event');
  expect(name).toBe('localhost');
  expect(new Webhook(good.secret).verify(body, headers)).toMatchObject({
    type: 'call.ended',
    data: { phone: phone(0), outcome: 'delivered' },
  });
});

test.each([
  ['that nobody vouches for', () => untrusted, /self.signed certificate/],
  ['for another name', () => misnamed, /does not match certificate/],
])(
  'a server with a certificate %s gets nothing, and the tenant is told why',
  async (_what, receiver, why) => {
    const { id, requests } = receiver();
    const delivery = await until(
      async () => (await rig.api.list(`/webhooks/${id}/deliveries`)).find(({ last_error }) => last_error),
      'an attempt',
    );
    expect([delivery.state, delivery.last_error, requests]).toEqual([
      'pending',
      expect.stringMatching(why),
      [],
    ]);
  },
);
