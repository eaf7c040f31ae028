import { readFileSync } from 'node:fs';
import { packagePath } from '../../src/platform/paths';
import { migrateDatabase } from '../../src/roles/database';
import { newDatabase, runSql } from '../support/database';

test('opt-outs that 0.1.0 stored under +52 1 bind the number without it, and the later choice stands', async () => {
  const DATABASE_URL = await newDatabase({ migrated: false });
  await runSql(DATABASE_URL, readFileSync(packagePath('test/fixtures/dumps/0.1.0.sql'), 'utf8'));
  await runSql(
    DATABASE_URL,
    `INSERT INTO do_not_call (phone, tenant_id, source, lifted, changed_at) VALUES
       ('+5215555550141', 'default', 'text', false, '2026-03-01'),
       ('+5215555550142', 'default', 'text', false, '2026-03-02'), ('+525555550142', 'default', 'text', true, '2026-03-01'),
       ('+5215555550143', 'default', 'text', false, '2026-03-01'), ('+525555550143', 'default', 'text', true, '2026-03-02')`,
  );
  await migrateDatabase({ DATABASE_URL });
  expect(
    await runSql(
      DATABASE_URL,
      `SELECT phone, lifted FROM do_not_call WHERE phone LIKE '+52%' ORDER BY phone`,
    ),
  ).toEqual([
    { phone: '+525555550141', lifted: false },
    { phone: '+525555550142', lifted: false },
    { phone: '+525555550143', lifted: true },
  ]);
});
