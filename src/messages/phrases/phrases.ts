/**
 * How people ask to be left alone in one language. Each phrase is a regular expression over a text's lower-case
 * words, in which punctuation and apostrophes have become spaces. Accents and doubled consonants do not count, a space
 * may be missing, `…` stands for up to three words, and `^` and `$` are the ends of a clause.
 */
export interface Phrases {
  /** Left out before anything is matched: "please", "thanks" and swearing. */
  courtesies: string[];
  /** Long words that are also recognised with a letter or two wrong. No everyday word may be that close to one. */
  misspelt: string[];

  /** Opt out as a clause of their own, or before a sender's name: "STOP Acme". */
  keywords: string[];
  /** Opt out only as the whole text, since "Cancel, I am ill" is about an appointment. */
  commands: string[];
  /** Opt out wherever they stand. */
  requests: string[];
  /** Just before a request, these make it none: "do not" remove me. */
  denials: string[];
  /** Later in a request's clause, these leave it to a person: do not call "before" nine. */
  limits: string[];
  /** So do these, anywhere in its text: do not call, text "instead". */
  preferences: string[];

  /** May be an opt-out. */
  doubts: string[];
  /** Everyday uses of a keyword: "bus stop". Any other mention of a keyword may be an opt-out. */
  everyday: string[];
  /** All that a phone writes around the quotation when someone reacts to a text. */
  reactions: string[];
}
