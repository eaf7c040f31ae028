const { mkdtempSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { Client } = require('pg');
const { startLocalServices } = require('../../dist/src/local/services');
const { migrateDatabase } = require('../../dist/src/roles/database');
const stopServices = require('./stop-services.cjs');

// One real Temporal, Postgres and Redis for the whole run. Each test copies the migrated database "template".
module.exports = async function startServices() {
  const home = mkdtempSync(join(tmpdir(), 'ringtrue-test-'));
  const local = await startLocalServices(home, {}, console.error);
  globalThis.ringtrueServices = { home, local };
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.once(signal, () => stopServices().then(() => process.exit(130)));

  await makeTemplate(local.env.DATABASE_URL).catch(async (error) => {
    await stopServices();
    throw error;
  });
  process.env.RINGTRUE_TEST_SERVICES = JSON.stringify(local.env);
};

async function makeTemplate(url) {
  const admin = new Client(url);
  await admin.connect();
  await admin.query('CREATE DATABASE template');
  await admin.end();
  await migrateDatabase({ DATABASE_URL: url.replace(/postgres$/, 'template') });
}
