import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { connect } from './api-client';
import { print } from './output';

/** Writes the report as CSV and as a page. Neither file gets its name until all of it has come. */
export async function writeReport(
  [first = '', ...others]: string[],
  { out = `report-${first}` }: { out?: string },
): Promise<void> {
  const api = await connect();
  const path = `/campaigns/${encodeURIComponent(first)}/report`;
  const query = { with: others.join() || undefined };
  for (const [file, route] of [
    [`${out}.csv`, path],
    [`${out}.html`, `${path}/page`],
  ] as const) {
    const partial = `${file}.partial`;
    try {
      await pipeline(await api.download(route, query), createWriteStream(partial));
      await rename(partial, file);
    } finally {
      await rm(partial, { force: true });
    }
    print(file);
  }
}
