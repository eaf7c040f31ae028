import { looseName, wordsOf } from './columns';
import type { Layout } from './list';

// Columns in which a list itself says who is not to be called.

const DO_NOT_CALL =
  '(do ?not|dont|never|no) ?(allow )?(calls?|contact|phone|ring|robo ?calls?|solicit|disturb)( calls?)?|dnc|dncl|' +
  'no (llamar|contactar)|ne pas (appeler|contacter)|nicht (anrufen|kontaktieren)|non (chiamare|contattare)|' +
  'nao (ligar|contatar|contactar)|niet bellen|bel me niet|nie (dzwonic|kontaktowac)';
const BY_PHONE = '(phone|telephone|calls?|calling|voice|phone calls?)';
const OPTED_OUT = `(${BY_PHONE} )?(opt(ed)? ?out|suppress(ed)?|blacklist(ed)?|blocklist(ed)?)( (of )?${BY_PHONE})?`;
const named = (core: string): RegExp =>
  new RegExp(
    `^((is|has|on|contact|lead|national|federal|state|internal) )*(${core})( (flag|list|status|indicator|registry|c|y n|yes no))*$`,
  );

const FORBIDS = named(`${DO_NOT_CALL}|${OPTED_OUT}`);
const ALLOWS = named(
  `(ok|okay|can|may|allow|allowed|consent|permission)( to)? (${BY_PHONE}|contact)|callable|contactable|` +
    `${BY_PHONE} (ok|allowed|consent|permission|opt ?in)`,
);
const BY_TEXT = '(sms|texts?|texting|text messages?)';
const FORBIDS_TEXTS = named(
  `(do ?not|dont|never|no) ?(allow )?${BY_TEXT}|${BY_TEXT} (opt(ed)? ?out|unsubscribed?)|opt(ed)? ?out (of )?${BY_TEXT}`,
);
const ALLOWS_TEXTS = named(
  `(ok|okay|can|may|allow|allowed|consent|permission)( to)? ${BY_TEXT}|${BY_TEXT} (ok|allowed|consent|permission|opt ?in)`,
);
const STATUS = /\b(status|disposition|tags?|solicit codes?)$/;
const STATUS_FORBIDS =
  /\b((do ?not|dont) ?(call|contact|phone)|dnc|opt(ed)? ?out)\b(?! (of )?(e ?mail|mail|sms|texts?))/;

const NO = /^(0+|n|no|f|false|off|unchecked|non|nein|nee|nie|nao|falso|falsch|faux|fałsz|onwaar)$/;
const NO_MARK = /^(|none|ok|allow|allowed|clear|clean|callable|notlisted|optin|optedin)$/;
const REFUSED = /^(denied|declined|refused|revoked|withdrawn|optout|optedout|donotallow|donotcall)$/;

export interface MarkColumn {
  index: number;
  forbids(cell: string): boolean;
}

/** The phone column is never one, though it be named `No. contact`. */
export const markColumns = ({ columns, phoneIndex }: Layout): MarkColumn[] =>
  columns.flatMap((name, index) => {
    const forbids = index !== phoneIndex && markIn(name);
    return forbids ? { index, forbids } : [];
  });

/** Anything but a clear no is a mark: people write x, ✓, a date or the reason. */
const isMarked = (cell: string): boolean =>
  /\p{S}|\*/u.test(cell.replace('☐', '')) || !(NO.test(looseName(cell)) || NO_MARK.test(looseName(cell)));
const isRefusal = (cell: string): boolean => NO.test(looseName(cell)) || REFUSED.test(looseName(cell));

/** Columns such as `Do not text` or `SMS consent`, which say nothing of calls. */
export const textMarkColumns = (columns: string[]): MarkColumn[] =>
  columns.flatMap((column, index) => {
    if (FORBIDS_TEXTS.test(wordsOf(column))) return { index, forbids: isMarked };
    return ALLOWS_TEXTS.test(wordsOf(column)) ? { index, forbids: isRefusal } : [];
  });

export const isForbiddenBy = (marks: MarkColumn[], cells: string[]): boolean =>
  marks.some(({ index, forbids }) => forbids(cells[index] ?? ''));

function markIn(column: string): ((cell: string) => boolean) | undefined {
  const name = wordsOf(column);
  if (FORBIDS.test(name)) return isMarked;
  if (ALLOWS.test(name)) return isRefusal;
  if (STATUS.test(name) && !/mail|sms|text/.test(name)) return (cell) => STATUS_FORBIDS.test(wordsOf(cell));
  return undefined;
}
