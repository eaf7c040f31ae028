import { z } from 'zod';
import type { Route } from './route';

// A schema is named after the route that it is most at home in: the reply of GET /campaigns/:id is `Campaign`, that of
// GET /campaigns/:id/plan is `CampaignPlan`. `.meta({ id })` on a schema gives it another name.

export type Names = Map<z.core.$ZodType, string>;

export const pascalCase = (words: string[]): string =>
  words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');

const singular = (word: string): string => word.replace(/ies$/, 'y').replace(/(?<![su])s$/, '');

const nounOf = (path: string): string => pascalCase(path.replace(/:\w+/g, '').split(/\W+/).map(singular));

export const operationIdOf = ({ method, path }: Route): string =>
  method + pascalCase(path.replace(/:(\w+)/g, 'by/$1').split(/\W+/));

/** Gives a schema that has no name yet the first of these that is free. */
export function giveName(names: Names, schema: z.core.$ZodType, ...wanted: string[]): void {
  const taken = new Set(names.values());
  const name = z.globalRegistry.get(schema)?.id ?? wanted.find((candidate) => !taken.has(candidate));
  if (name && !names.has(schema)) names.set(schema, name);
}

function itemOfPage(reply: z.ZodType): z.core.$ZodType | undefined {
  const { data, next_cursor } =
    reply instanceof z.ZodObject ? (reply.shape as Record<string, z.ZodType>) : {};
  return next_cursor && data instanceof z.ZodArray ? data.element : undefined;
}

const QUALIFIERS = { get: 'Report', post: 'New', put: 'Replaced', patch: 'Changed', delete: 'Deleted' };

export function nameReplies(routes: Route[], names: Names): Names {
  const atHome = ({ method, path }: Route): number =>
    Number(method === 'get') + Number(method === 'get' && /:\w+$/.test(path));
  for (const route of routes.toSorted((a, b) => atHome(b) - atHome(a))) {
    if (typeof route.reply === 'string') continue;
    const [noun, item] = [nounOf(route.path), itemOfPage(route.reply)];
    const lastResort = `${pascalCase([operationIdOf(route)])}Reply`;
    if (item) giveName(names, item, noun, `${noun}Summary`, `${lastResort}Item`);
    const wanted = item ? [`${noun}Page`] : route.method === 'delete' ? [] : [noun];
    giveName(names, route.reply, ...wanted, QUALIFIERS[route.method] + noun, lastResort);
  }
  return names;
}

export function nameRequests(routes: Route[]): Names {
  const names: Names = new Map();
  for (const route of routes) {
    const name = `${nounOf(route.path)}${route.method === 'patch' ? 'Change' : ''}Request`;
    if (route.body) giveName(names, route.body, name, `${pascalCase([operationIdOf(route)])}Request`);
  }
  return names;
}
