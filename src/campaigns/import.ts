import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { from as copyFrom } from 'pg-copy-streams';
import type { Outcome } from '../calls/outcomes';
import { readPhone } from '../contacts/phones';
import { readTable, type TableRow } from '../contacts/table';
import { zonesOf } from '../contacts/zones';
import type { Context } from '../context';
import { asJson, rows, storable, transaction } from '../platform/db';
import { Refusal } from '../platform/errors';
import type { Definition } from './definition';
import { placeholdersOf } from './scripting';
import { getCampaign } from './store';
import { columnKey } from './template';

type Verdict =
  | { phone: string; outcome?: undefined; reason?: undefined }
  | { phone?: string; outcome: Outcome; reason: string };

/** Replaces a draft's contacts with those of a file, all or nothing. Every row is kept, called or not. */
export async function importContacts({ db }: Context, campaignId: string, source: Readable): Promise<void> {
  await transaction(db, async (tx) => {
    const { state, tenantId, definition } = await getCampaign(tx, campaignId, { locked: true });
    if (state !== 'draft')
      throw new Refusal('The contacts of a campaign cannot change once it has started.', 'conflict');
    const table = await readTable(source);
    const { message, voicemail, keys } = definition;
    const identity = createHash('sha256').update(asJson([tenantId, message, voicemail, keys]));
    const judge = judgeOfRows(definition, table.columns, (normalised) => identity.update(normalised));
    const zoneGroups = new Set<string>();

    async function* copyLines(): AsyncGenerator<string> {
      for await (const row of table.rows) {
        const { phone, outcome, reason } = judge(row);
        const zones = outcome ? '' : zonesOf(phone);
        if (!outcome) zoneGroups.add(zones);
        const fields = [
          campaignId,
          row.line,
          phone,
          asJson(row.cells),
          zones,
          outcome ? 'done' : 'new',
          outcome,
          reason,
        ];
        yield `${fields.map((field) => (field === undefined ? '' : `"${String(field).replaceAll('"', '""')}"`)).join(',')}\n`;
      }
    }
    await rows(tx, 'DELETE FROM contacts WHERE campaign_id = $1', [campaignId]);
    const copy = copyFrom(
      'COPY contacts (campaign_id, line, phone, cells, zones, state, outcome, reason) FROM STDIN (FORMAT csv)',
    );
    await pipeline(Readable.from(copyLines()), tx.query(copy));
    await rows(tx, 'UPDATE campaigns SET columns = $2, zone_groups = $3, identity = $4 WHERE id = $1', [
      campaignId,
      table.columns.map(storable),
      [...zoneGroups],
      identity.digest('hex'),
    ]);
  });
}

function judgeOfRows(
  definition: Definition,
  columns: string[],
  onAccepted: (normalised: string) => void,
): (row: TableRow) => Verdict {
  const indexOf = (name: string): number => {
    const index = columns.findIndex((column) => columnKey(column) === columnKey(name));
    if (index < 0)
      throw new Refusal(`The contact file has no column "${name}". Its columns are: ${columns.join(', ')}.`);
    return index;
  };
  const phoneIndex = indexOf(definition.phone_column ?? 'phone');
  const used = placeholdersOf(definition).map((placeholder) => ({
    ...placeholder,
    index: indexOf(placeholder.name),
  }));
  const firstLines = new Map<string, number>();

  return ({ line, cells }) => {
    const reading = readPhone(cells[phoneIndex] ?? '', definition.country);
    if ('refusal' in reading) return { outcome: 'invalid_number', reason: reading.refusal };
    const empty = used.find(({ index, hasDefault }) => !cells[index] && !hasDefault);
    if (empty)
      return { ...reading, outcome: 'suppressed', reason: `the message needs a value for "${empty.name}"` };
    const normalised = JSON.stringify([reading.phone, ...used.map(({ index }) => cells[index])]);
    const first = firstLines.get(normalised);
    if (first)
      return { ...reading, outcome: 'duplicate', reason: `the same number and message as line ${first}` };
    firstLines.set(normalised, line);
    onAccepted(normalised);
    return reading;
  };
}
