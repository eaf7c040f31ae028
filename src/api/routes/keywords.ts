import { z } from 'zod';
import { listKeywords, removeKeyword, setKeyword } from '../../messages/keywords';
import { tenantField } from '../fields';
import { pageOf, pageQuery, toPage } from '../paging';
import { actingTenant, route } from '../route';

const keywordReply = z.object({
  keyword: z.string().describe('In capitals; `*` answers every text that matches no other'),
  reply: z.string(),
});

export type KeywordReply = z.infer<typeof keywordReply>;

const forTenant = z.object({ tenant: tenantField });

export const keywordRoutes = [
  route({
    method: 'get',
    path: '/keywords',
    summary: "List a tenant's keywords and their replies",
    access: 'tenant',
    query: forTenant.extend(pageQuery),
    reply: pageOf(keywordReply),
    async handle({ context, key, query: { tenant, limit, cursor } }) {
      const found = await listKeywords(context.db, actingTenant(key, tenant), limit + 1, cursor);
      return toPage(
        found,
        limit,
        ({ keyword }) => keyword,
        (keyword) => keyword,
      );
    },
  }),
  route({
    method: 'put',
    path: '/keywords/:keyword',
    summary: 'Set the automatic reply to a keyword',
    access: 'tenant',
    query: forTenant,
    body: z.strictObject({
      reply: z.string().trim().min(1, 'must not be empty').max(1600, 'must be at most 1600 characters'),
    }),
    reply: keywordReply,
    handle: ({ context, key, param, query, body }) =>
      setKeyword(context.db, actingTenant(key, query.tenant), { keyword: param('keyword'), ...body }),
  }),
  route({
    method: 'delete',
    path: '/keywords/:keyword',
    summary: 'Remove a keyword',
    access: 'tenant',
    query: forTenant,
    reply: keywordReply,
    handle: ({ context, key, param, query }) =>
      removeKeyword(context.db, actingTenant(key, query.tenant), param('keyword')),
  }),
];
