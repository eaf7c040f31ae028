import { z } from 'zod';
import { listOptions } from '../../campaigns/definition';
import {
  deleteList,
  getList,
  listLists,
  listName,
  type SavedList,
  savedRows,
  saveList,
} from '../../lists/store';
import { getTenant } from '../../tenants/tenants';
import { tenantField, time } from '../fields';
import { pageOf, pageQuery, toPage } from '../paging';
import { actingTenant, type Call, route } from '../route';

const listReport = z.object({
  name: z.string(),
  tenant: z.string(),
  columns: z.array(z.string()),
  rows: z.int(),
  saved_at: time,
});

export type ListReport = z.infer<typeof listReport>;

const show = ({ name, tenantId, columns, rows, savedAt }: SavedList): ListReport => ({
  name,
  tenant: tenantId,
  columns,
  rows,
  saved_at: savedAt.toISOString(),
});

const whose = z.object({ tenant: tenantField });

type ListCall = Call<z.infer<typeof whose>, unknown>;

const tenantOf = async ({ context, key, query }: ListCall): Promise<string> =>
  (await getTenant(context.db, actingTenant(key, query.tenant))).id;

const listOf = async (call: ListCall): Promise<SavedList> =>
  getList(call.context.db, await tenantOf(call), call.param('name'));

async function* cellsOf({ context }: ListCall, list: SavedList): AsyncGenerator<string[]> {
  for await (const page of savedRows(context.db, list)) for (const { cells } of page) yield cells;
}

export const listRoutes = [
  route({
    method: 'put',
    path: '/lists/:name',
    summary: 'Save a contact file under a name, in place of any list of that name',
    access: 'tenant',
    takesFile: true,
    long: true,
    query: whose.extend(listOptions.pick({ encoding: true, sheet: true, country: true }).shape),
    reply: listReport,
    async handle(call) {
      const { name } = z.object({ name: listName }).parse({ name: call.param('name') });
      return show(await saveList(call.context.db, await tenantOf(call), name, call.file, call.query));
    },
  }),
  route({
    method: 'get',
    path: '/lists',
    summary: "List a tenant's saved lists by name",
    access: 'tenant',
    query: whose.extend(pageQuery),
    reply: pageOf(listReport),
    async handle(call) {
      const { limit, cursor = '' } = call.query;
      const found = await listLists(call.context.db, await tenantOf(call), cursor, limit + 1);
      return toPage(found, limit, ({ name }) => name, show);
    },
  }),
  route({
    method: 'get',
    path: '/lists/:name',
    summary: 'Show a saved list',
    access: 'tenant',
    query: whose,
    reply: listReport,
    handle: async (call) => show(await listOf(call)),
  }),
  route({
    method: 'get',
    path: '/lists/:name/export',
    summary: "Export a saved list's rows",
    access: 'tenant',
    query: whose,
    reply: 'csv',
    handle: async (call) => cellsOf(call, await listOf(call)),
  }),
  route({
    method: 'delete',
    path: '/lists/:name',
    summary: 'Delete a saved list; campaigns keep their own copies',
    access: 'tenant',
    query: whose,
    reply: listReport,
    handle: async (call) => show(await deleteList(call.context.db, await tenantOf(call), call.param('name'))),
  }),
];
