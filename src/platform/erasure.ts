// What the owners of tables share when they erase someone.

/** Stands where a number was. */
export const ERASED = 'erased';

/** A person to be erased, from one tenant or with null from all. */
export interface Person {
  tenantId: string | null;
  phone: string;
  /** A Postgres regular expression that finds the number in a text, however it is spelt. */
  mention: string;
}

/** A row of a campaign. */
export interface RowId {
  campaignId: string;
  line: number;
}

/** SQL for the rows that a parameter holds as JSON. */
export const rowIds = (json: string): string =>
  `(SELECT "campaignId" COLLATE "C" AS campaign_id, line FROM json_to_recordset(${json}) AS given ("campaignId" text, line integer)) given`;

/** SQL for the keyed hash of a number, which begins with `erased:`. */
export const hashOf = (phone: string): string =>
  `keyed_hash((SELECT erasure_key FROM installation), ${phone})`;

/** SQL for a carrier's words without the numbers that they quote. */
export const withoutNumbers = (text: string): string =>
  `regexp_replace(${text}, '\\+\\d{7,15}', '${ERASED}', 'g')`;

/** SQL for a text in which a person's `mention` finds nothing any more. */
export const withoutMention = (text: string, mention: string): string =>
  `regexp_replace(${text}, ${mention}, '\\1${ERASED}', 'g')`;
