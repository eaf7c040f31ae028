import { Client } from 'pg';
import { randomId } from '../../src/platform/ids';

/** The addresses of the services that the whole run shares. */
export const services = JSON.parse(process.env.RINGTRUE_TEST_SERVICES ?? '{}');

export async function runSql(url: string, text: string, values: unknown[] = []) {
  const client = new Client(url);
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

/** The URL of a new database: a new installation with the whole schema, or an empty one. */
export async function newDatabase({ migrated = true } = {}) {
  const name = `test_${randomId()}`;
  await runSql(services.DATABASE_URL, `CREATE DATABASE ${name} ${migrated ? 'TEMPLATE template' : ''}`);
  const url = services.DATABASE_URL.replace(/postgres$/, name);
  if (migrated) await runSql(url, 'UPDATE installation SET id = DEFAULT');
  return url;
}
