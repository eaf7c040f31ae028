import { z } from 'zod';
import { type Definition, definitionSchema } from './definition';
import type { Campaign, FollowUp } from './store';

export const audience = z.union([
  z.enum(['all', 'reached']),
  z.strictObject({ answers: z.array(z.string().min(1).max(100)).min(1).max(30) }),
]);

const { name, from, calling_hours, urgent } = definitionSchema.shape;

/** A campaign less its contacts. It may leave out whatever it shares with the one that it follows, but its words. */
export const followUpSchema = definitionSchema.extend({
  name: name.optional(),
  from: from.optional(),
  calling_hours: calling_hours.unwrap().optional(),
  urgent: urgent.unwrap().optional(),
});

type Shared = 'name' | 'from' | 'calling_hours' | 'urgent';
export type FollowUpDefinition = Omit<Definition, Shared> & Partial<Pick<Definition, Shared>>;

const INHERITED = [
  ...[
    'from',
    'caller_name',
    'country',
    'allow_countries',
    'phone_column',
    'id_column',
    'include_hidden_rows',
  ],
  ...['calling_hours', 'urgent', 'timezone', 'max_channels', 'dials_per_second'],
];

export function completed(source: Campaign, own: FollowUpDefinition, { correction }: FollowUp): Definition {
  const given = (definition: object): [string, unknown][] =>
    Object.entries(definition).filter(([, value]) => value !== undefined);
  return Object.fromEntries([
    ['name', `${source.name.slice(0, 185)} (${correction ? 'correction' : 'follow-up'})`],
    ...given(source.definition).filter(([field]) => INHERITED.includes(field)),
    ...given(own),
  ]) as Definition;
}
