import { z } from 'zod';
import { ANY_PREFIX } from '../../ledger/rate-cells';
import { type PrefixRate, readRateFile } from '../../ledger/rate-file';
import { listRates, storeRates } from '../../ledger/rate-table';
import { formatUsd } from '../../platform/money';
import { wakeTenant } from '../../scheduler/wake';
import { flag, usd } from '../fields';
import { pageOf, pageQuery, toPage } from '../paging';
import { route } from '../route';
import { tenantIn } from './tenant-fields';

const rateReport = z.object({
  prefix: z.string().describe('Digits from the country code on, or `*` for every other number'),
  per_minute: usd,
  first_secs: z.int(),
  next_secs: z.int(),
  per_sms: usd,
  per_call: usd,
  per_transfer: usd,
});

const rateImport = z.object({
  rates: z.int().describe('How many the tenant has now'),
  added: z.int(),
  changed: z.int(),
  removed: z.int(),
  ignored_columns: z.array(z.string()),
});

export type RateReport = z.infer<typeof rateReport>;
export type RateImport = z.infer<typeof rateImport>;

const shownPrefix = ({ prefix }: PrefixRate): string => prefix || ANY_PREFIX;

function show(rate: PrefixRate): RateReport {
  return {
    prefix: shownPrefix(rate),
    per_minute: formatUsd(rate.perMinute),
    first_secs: rate.firstSecs,
    next_secs: rate.nextSecs,
    per_sms: formatUsd(rate.perSms),
    per_call: formatUsd(rate.perCall),
    per_transfer: formatUsd(rate.perTransfer),
  };
}

export const rateRoutes = [
  route({
    method: 'put',
    path: '/tenants/:id/rates',
    summary: "Replace a tenant's rates with those of a file",
    access: 'operator',
    takesFile: true,
    query: z.object({
      merge: flag.default(false).describe('Keep the prefixes that the file does not have'),
      encoding: z.string().max(40).optional().describe('Of a text file; UTF-8 unless given'),
      sheet: z.string().max(100).optional().describe('Of a workbook; its first unless given'),
    }),
    reply: rateImport,
    async handle(call) {
      const id = await tenantIn(call);
      const { rates, ignoredColumns } = await readRateFile(call.request, call.query);
      const changes = await storeRates(call.context.db, id, rates, call.query);
      await wakeTenant(call.context, id);
      return { ...changes, ignored_columns: ignoredColumns };
    },
  }),
  route({
    method: 'get',
    path: '/tenants/:id/rates',
    summary: "List a tenant's rates by prefix",
    access: 'tenant',
    query: z.object(pageQuery),
    reply: pageOf(rateReport),
    async handle(call) {
      const { limit, cursor } = call.query;
      const found = await listRates(
        call.context.db,
        await tenantIn(call),
        limit + 1,
        cursor === ANY_PREFIX ? '' : cursor,
      );
      return toPage(found, limit, shownPrefix, show);
    },
  }),
];
