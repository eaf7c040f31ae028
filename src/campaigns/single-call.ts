import type { TableRow } from '../spreadsheets/rows';
import type { Context } from '../context';
import { Refusal } from '../platform/errors';
import { randomId } from '../platform/ids';
import type { Definition } from './definition';
import { createDraft, orDiscard } from './drafts';
import { fillDraft } from './import';
import { type Start, startCampaign } from './lifecycle';
import { listResults } from './results';
import { columnKey } from '../conversation/template';

export interface SingleCall {
  to: string;
  /** What a contact file's columns would hold. */
  values: Record<string, string>;
  /** With a key, asking again rings nobody. */
  key?: string | undefined;
}

/** One call is a campaign of one row, so that it keeps every rule that a campaign keeps. */
export async function startSingleCall(
  context: Context,
  tenantId: string,
  definition: Definition,
  { to, values, key = randomId() }: SingleCall,
): Promise<Start> {
  // `{{phone}}` is the number that is called.
  const given = Object.entries(values).filter(([name]) => columnKey(name) !== 'phone');
  const id = await createDraft(context, tenantId, definition, { key: `call:${key}`, single: true });
  async function* rows(): AsyncGenerator<TableRow> {
    yield { line: 1, cells: [to, ...given.map(([, value]) => value)].map((value) => value.trim()) };
  }
  return orDiscard(context, id, async () => {
    const columns = ['phone', ...given.map(([name]) => name)];
    await fillDraft(context, id, async () => ({ columns, phoneIndex: 0, headerLine: 0, rows: rows() }));
    const [row] = await listResults(context.db, id, {}, 1);
    if (row?.outcome) throw new Refusal(`Cannot call ${to}: ${row.reason}.`);
    return startCampaign(context, id);
  });
}
