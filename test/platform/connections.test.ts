import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { lock, openPool, transaction } from '../../src/platform/db';
import { isOutage } from '../../src/platform/errors';
import { startLeaderLoop } from '../../src/platform/leader';
import { SILENCE_MS } from '../../src/platform/liveness';
import { createLog } from '../../src/platform/log';
import { packagePath } from '../../src/platform/paths';
import { newDatabase, runSql } from '../support/database';
import { sleep, until } from '../support/wait';

const log = createLog('silent');
const TAKEOVER_MS = 10_000;

async function withPool(test) {
  const url = await newDatabase({ migrated: false });
  await runSql(url, `CREATE TABLE purse AS SELECT 'nobody' AS writer`);
  const db = openPool(url, log, 'worker');
  await test(db, url).finally(() => db.end());
}

async function timed(work) {
  const startedAt = Date.now();
  await work();
  return Date.now() - startedAt;
}

/** Runs `script` in a process of its own, with the product's pool as `db`. */
function startProcess(url, script) {
  const from = (name) => `require(${JSON.stringify(packagePath('dist/src/platform', name))})`;
  const prelude = `const { lock, openPool, transaction } = ${from('db')}, { startLeaderLoop } = ${from('leader')};
    const log = ${from('log')}.createLog('silent'), db = openPool(process.env.DATABASE_URL, log, 'worker');
    const sleep = require('node:timers/promises').setTimeout;`;
  const child = spawn(process.execPath, ['-e', prelude + script], { env: { DATABASE_URL: url } });
  const lines = [];
  child.stdout.on('data', (text) => lines.push(...String(text).trim().split('\n')));
  return { child, lines };
}

test.concurrent.each([
  ['a named lock', `lock(tx, 'admission')`, (tx) => lock(tx, 'admission')],
  ['a row', `tx.query('SELECT FROM purse FOR UPDATE')`, (tx) => tx.query('SELECT FROM purse FOR UPDATE')],
])('a frozen process loses %s, however many of its transactions queue for it', (_what, takeThere, takeHere) =>
  withPool(async (db, url) => {
    const { child, lines } = startProcess(
      url,
      `const told = new Promise((resolve) => process.stdin.once('data', resolve));
       for (let n = 0; n < 4; n++) transaction(db, async (tx) => {
         await ${takeThere}; await told; await tx.query("UPDATE purse SET writer = 'frozen'");
       }).then(() => console.log('committed'), () => console.log('failed'));`,
    );
    try {
      const waiting = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`;
      await until(async () => (await db.query(waiting)).rowCount === 3, 'the queue');
      child.kill('SIGSTOP');
      expect(await timed(() => transaction(db, takeHere))).toBeLessThan(TAKEOVER_MS);

      child.kill('SIGCONT');
      child.stdin.write('go on');
      await until(() => lines.length === 4, 'it to wake');
      expect(lines).toEqual(Array(4).fill('failed'));
      expect((await db.query('SELECT writer FROM purse')).rows).toEqual([{ writer: 'nobody' }]);
    } finally {
      child.kill('SIGKILL');
    }
  }),
);

test.concurrent('a frozen leader is replaced, and does not lead when it wakes', () =>
  withPool(async (db, url) => {
    const { child, lines } = startProcess(
      url,
      `startLeaderLoop(db, { name: 'job', everyMs: 1000, log }, async () => console.log('led'));
       process.stdin.on('data', () => sleep(1500).then(() => console.log('awake')));`,
    );
    let [rounds, loop] = [0, undefined];
    try {
      await until(() => lines.length > 0, 'the first leader');
      child.kill('SIGSTOP');
      loop = startLeaderLoop(db, { name: 'job', everyMs: 200, log }, async () => rounds++);
      expect(await timed(() => until(() => rounds > 0, 'the next leader'))).toBeLessThan(TAKEOVER_MS);

      lines.length = 0;
      child.kill('SIGCONT');
      child.stdin.write('are you there?');
      await until(() => lines.includes('awake'));
      expect(lines).toEqual(['awake']);
    } finally {
      child.kill('SIGKILL');
      await loop?.stop();
    }
  }),
);

test.concurrent('a half-open connection is given up at both ends', () =>
  withPool(async (db, url) => {
    const [address, sockets] = [new URL(url), []];
    const target = { host: address.hostname, port: Number(address.port) };
    const proxy = createServer((near) => {
      const far = connect(target);
      sockets.push(...[near, far].map((socket) => socket.on('error', () => undefined)));
      near.pipe(far).pipe(near);
    }).listen(0, '127.0.0.1');
    await once(proxy, 'listening');
    address.port = proxy.address().port;
    const cutOff = openPool(address.href, log, 'worker');
    try {
      let takeover;
      const failed = transaction(cutOff, async (tx) => {
        await lock(tx, 'admission');
        for (const socket of sockets) socket.unpipe().pause();
        takeover = timed(() => transaction(db, (other) => lock(other, 'admission')));
        await tx.query('SELECT');
      }).catch((error) => error);
      expect(await timed(() => failed)).toBeLessThan(TAKEOVER_MS);
      expect(isOutage(await failed)).toBe(true);
      expect(await takeover).toBeLessThan(TAKEOVER_MS);
      await transaction(cutOff, (tx) => lock(tx, 'admission'));
    } finally {
      await cutOff.end();
      for (const socket of sockets) socket.destroy();
      proxy.close();
    }
  }),
);

test.concurrent('honest work may wait, run and be waited for as long as it needs', () =>
  withPool(async (db) => {
    const longMs = SILENCE_MS + 1500;
    let waiter;
    await Promise.all([
      db.query('SELECT pg_sleep($1)', [longMs / 1000]),
      transaction(db, async (tx) => {
        await tx.query(`UPDATE purse SET writer = 'first'`);
        waiter = db.query(`UPDATE purse SET writer = writer || ', second' RETURNING writer`);
        await sleep(longMs);
      }),
    ]);
    expect((await waiter).rows).toEqual([{ writer: 'first, second' }]);
  }),
);
