import { type CountryCode, isSupportedCountry } from 'libphonenumber-js/max';
import { z } from 'zod';

// The fields that many routes share.

export const time = z.iso.datetime();
export const usd = z.string().describe('US dollars, as a decimal string');
export const flag = z.stringbool('must be true or false');
export const tenantField = z
  .string()
  .optional()
  .describe("Keep to one tenant; a tenant's API key always does");
export const referenceFilter = z
  .string()
  .max(200)
  .optional()
  .describe('The `reference` that it or its campaign was given');
export const countryField = z
  .string()
  .toUpperCase()
  .refine(isSupportedCountry, 'must be a two-letter country code, like US')
  .transform((code) => code as CountryCode)
  .optional()
  .describe("For numbers written without +; by default that of the tenant's own numbers");

export const iso = (date: Date | null | undefined): string | null => date?.toISOString() ?? null;
