import { type Db, rows, storable } from '../platform/db';
import { Refusal } from '../platform/errors';
import { getTenant } from '../tenants/tenants';
import { MAX_PARTS, partsOf } from './parts';
import { intentOf, wordsOf } from './wording';

export interface Keyword {
  keyword: string;
  reply: string;
}

/** The keyword of every text that matches no other. */
export const ANY_TEXT = '*';
const MAX_KEYWORD_LENGTH = 40;

function readKeyword(typed: string): string {
  const keyword = typed.trim() === ANY_TEXT ? ANY_TEXT : wordsOf(typed);
  if (!keyword || keyword.length > MAX_KEYWORD_LENGTH)
    throw new Refusal(
      `A keyword is 1 to ${MAX_KEYWORD_LENGTH} letters and digits, or ${ANY_TEXT} for any other text.`,
    );
  return keyword;
}

/** STOP and START take a reply of the tenant's own, which also answers their relatives. */
export async function setKeyword(db: Db, tenantId: string, typed: Keyword): Promise<Keyword> {
  const keyword = readKeyword(typed.keyword);
  const reply = storable(typed.reply);
  const intent = intentOf(keyword);
  if (intent === 'unclear')
    throw new Refusal(`${keyword} reads like an opt-out, so it cannot be a keyword. Choose another word.`);
  if (intent && keyword !== intent.toUpperCase()) {
    throw new Refusal(
      `${keyword} means ${intent.toUpperCase()}. Choose another word, or set the reply to ${intent.toUpperCase()}.`,
    );
  }
  const parts = partsOf(reply);
  if (parts > MAX_PARTS)
    throw new Refusal(`The reply takes ${parts} SMS parts, and the most is ${MAX_PARTS}. Shorten it.`);
  await getTenant(db, tenantId);
  await rows(
    db,
    'INSERT INTO keywords VALUES ($1, $2, $3) ON CONFLICT (tenant_id, keyword) DO UPDATE SET reply = $3',
    [tenantId, keyword, reply],
  );
  return { keyword, reply };
}

export async function removeKeyword(db: Db, tenantId: string, typed: string): Promise<Keyword> {
  const keyword = readKeyword(typed);
  const [removed] = await rows<Keyword>(
    db,
    'DELETE FROM keywords WHERE tenant_id = $1 AND keyword = $2 RETURNING keyword, reply',
    [tenantId, keyword],
  );
  if (!removed) throw new Refusal(`Tenant "${tenantId}" has no keyword ${keyword}.`, 'not_found');
  return removed;
}

export async function listKeywords(db: Db, tenantId: string, limit: number, after = ''): Promise<Keyword[]> {
  await getTenant(db, tenantId);
  return rows(
    db,
    'SELECT keyword, reply FROM keywords WHERE tenant_id = $1 AND keyword > $2 ORDER BY keyword LIMIT $3',
    [tenantId, storable(after), limit],
  );
}

/** The tenant's reply to each of these words that is a keyword. */
export async function repliesTo(db: Db, tenantId: string, words: string[]): Promise<Map<string, string>> {
  const found = await rows<Keyword>(
    db,
    'SELECT keyword, reply FROM keywords WHERE tenant_id = $1 AND keyword = ANY ($2)',
    [tenantId, [...new Set(words)].filter(({ length }) => length <= MAX_KEYWORD_LENGTH)],
  );
  return new Map(found.map(({ keyword, reply }) => [keyword, reply]));
}
