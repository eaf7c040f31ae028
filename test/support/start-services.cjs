const { mkdtempSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { Client } = require('pg');
const { startLocalServices } = require('../../dist/src/local/services');
const { migrateDatabase } = require('../../dist/src/roles/database');

// One real Temporal, Postgres and Redis for the whole run. Each test copies the migrated database "template".
module.exports = async function startServices() {
  const home = mkdtempSync(join(tmpdir(), 'ringtrue-test-'));
  const local = await startLocalServices(home, {}, console.error);
  globalThis.ringtrueServices = { home, local };
  process.once('SIGINT', () => local.stop().then(() => process.exit(130)));

  const admin = new Client(local.env.DATABASE_URL);
  await admin.connect();
  await admin.query('CREATE DATABASE template');
  await admin.end();
  await migrateDatabase({ DATABASE_URL: local.env.DATABASE_URL.replace(/postgres$/, 'template') });
  process.env.RINGTRUE_TEST_SERVICES = JSON.stringify(local.env);
};
