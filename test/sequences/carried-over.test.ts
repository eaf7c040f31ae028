import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { audit } from '../../src/operations/audit/audit';
import { packagePath } from '../../src/platform/paths';
import { migrateDatabase } from '../../src/roles/database';
import { settled } from '../messages/texting';
import { cli, folderWith } from '../support/cli';
import { newDatabase, runSql } from '../support/database';
import { CALLER_ID, phone, phones } from '../support/phones';
import { LISTENER, withRig } from '../support/rig';
import { until } from '../support/wait';

const [FINISHED, BUSY_LINE, BUSY] = ['11a1ea4194eca354b6e8', 6, '+12025550105'];

/** The data of 0.1.0, in which a finished campaign still owes its text to someone who was busy. */
async function owing(how) {
  const DATABASE_URL = await newDatabase({ migrated: false });
  await runSql(DATABASE_URL, readFileSync(packagePath('test/fixtures/dumps/0.1.0.sql'), 'utf8'));
  await runSql(
    DATABASE_URL,
    `UPDATE campaigns SET definition = definition || '{"text_unreached": "We missed you."}' WHERE id = '${FINISHED}';
     UPDATE installation SET birth = (SELECT id FROM database_birth); ${how}`,
  );
  await migrateDatabase({ DATABASE_URL });
  return DATABASE_URL;
}
const NOTED = `INSERT INTO unreached_contacts (campaign_id, line) VALUES ('${FINISHED}', ${BUSY_LINE})`;
const QUEUED = `INSERT INTO outgoing_texts (key, tenant_id, kind, from_phone, to_phone, text)
  VALUES ('unreached:${FINISHED}:${BUSY_LINE}', 'default', 'campaign', '${CALLER_ID}', '${BUSY}', 'We missed you.')`;

test.concurrent.each([
  ['noted', NOTED],
  ['queued', QUEUED],
])('a text that 0.1.0 had %s goes once after the upgrade', async (_name, how) =>
  withRig({ env: { DATABASE_URL: await owing(how) } }, async (rig) => {
    expect((await rig.finished(FINISHED)).totals.outcomes.busy).toBe(1);
    expect(rig.simulator.messaging.record.sent.map(({ to }) => to)).toEqual([BUSY]);
    expect([rig.simulator.record.legs, await audit(rig.context.db)]).toEqual([[], []]);
  }),
);

test.concurrent('after a restore it does not go, since the original may have sent it', async () => {
  const DATABASE_URL = await owing(NOTED);
  await cli(['restore', '--in-place'], { DATABASE_URL });
  await withRig({ env: { DATABASE_URL } }, async (rig) => {
    await cli(['catch-up', '--force'], { DATABASE_URL });
    await rig.api.send('POST', `/campaigns/${FINISHED}/resume`);
    await rig.finished(FINISHED);
    expect(await rig.api.list('/messages/outgoing', { to: BUSY })).toMatchObject([{ cause: 'restored' }]);
    expect(rig.simulator.messaging.record.sent).toEqual([]);
  });
});

test('a restored backup learns who was texted since, and who has answered', () =>
  withRig({ behaviour: { everyCallee: LISTENER } }, async (rig) => {
    const { messaging, record } = rig.simulator;
    messaging.statusOf = () => 'delivered';
    messaging.answerTo = ({ to }) => (to === phone(1) ? 'yes' : undefined);
    const pace = (daily_cap) => rig.api.send('PATCH', `/sending-numbers/${CALLER_ID}`, { daily_cap });
    await pace(1);
    const words = { text: 'Reply YES.', replies: { confirmed: ['yes'] }, until: 'answer' };
    const id = await rig.start(phones(4), { ...words, sequence: ['text', { wait: '1h' }, 'call'] });
    await until(() => messaging.record.sent.length === 1, 'the first text');
    await settled(rig);
    const file = join(folderWith(), 'ringtrue.dump');
    await cli(['backup', file], rig.env);
    await pace(3);
    await until(() => messaging.record.received.length === 1, 'the reply');
    await settled(rig);

    const env = { ...rig.env, DATABASE_URL: await newDatabase({ migrated: false }) };
    await cli(['restore', file], env);
    await rig.restart(async () => void (rig.context.settings.DATABASE_URL = env.DATABASE_URL));
    expect(await cli(['catch-up'], env)).toMatchObject({ code: 0 });
    await pace(null);
    await rig.api.send('POST', `/campaigns/${id}/resume`);
    await until(() => messaging.record.sent.length >= 4, 'the last text');
    await settled(rig);
    expect(messaging.record.sent.map(({ to }) => to).sort()).toEqual(phones(4));
    expect((await rig.exported(id)).map(({ answer, text_state }) => [answer, text_state])).toEqual(
      ['', 'confirmed', '', ''].map((answer) => [answer, 'delivered']),
    );
    expect([record.legs, await audit(rig.context.db)]).toEqual([[], []]);
  }));
