import { hash } from 'node:crypto';

const DIGEST_WORDS = 4;
const SLOT_WORDS = DIGEST_WORDS + 1;

/** The rows seen so far, as 128-bit digests in flat arrays: a Map of a million strings would take five times the memory. */
export class SeenRows {
  /** 256 small ones, so that growing one never takes long. */
  private readonly tables = new Map<number, { slots: Uint32Array; used: number }>();
  private readonly sum = new Uint32Array(DIGEST_WORDS);
  private readonly entry = new Uint32Array(SLOT_WORDS);

  /** The line on which this text was first seen; undefined if it is this one. */
  firstLine(text: string, line: number): number | undefined {
    const { entry, sum } = this;
    // As a string it takes no Buffer, which costs more than the hashing.
    const digest = hash('sha256', text, 'binary');
    for (let at = 0; at < DIGEST_WORDS * 4; at++)
      entry[at >> 2] = ((entry[at >> 2] ?? 0) << 8) | digest.charCodeAt(at);
    entry[DIGEST_WORDS] = line;

    const key = digest.charCodeAt(digest.length - 1);
    const table = this.tables.get(key) ?? { slots: new Uint32Array(4 * SLOT_WORDS), used: 0 };
    const first = insert(table.slots, entry);
    if (first) return first;
    for (let word = 0; word < DIGEST_WORDS; word++) sum[word] = (sum[word] ?? 0) + (entry[word] ?? 0);
    if (++table.used * SLOT_WORDS > table.slots.length * 0.7) table.slots = doubled(table.slots);
    this.tables.set(key, table);
    return undefined;
  }

  /** The same for the same texts, in any order and however often repeated. */
  get fingerprint(): string {
    return this.sum.join(' ');
  }
}

/** Returns the line of the same digest if it is there already, and otherwise 0. */
function insert(slots: Uint32Array, entry: Uint32Array): number {
  let at = ((entry[0] ?? 0) % (slots.length / SLOT_WORDS)) * SLOT_WORDS;
  for (; slots[at + DIGEST_WORDS]; at = (at + SLOT_WORDS) % slots.length) {
    let word = 0;
    while (word < DIGEST_WORDS && slots[at + word] === entry[word]) word++;
    if (word === DIGEST_WORDS) return slots[at + DIGEST_WORDS] ?? 0;
  }
  slots.set(entry, at);
  return 0;
}

function doubled(slots: Uint32Array): Uint32Array {
  const larger = new Uint32Array(slots.length * 2);
  for (let at = 0; at < slots.length; at += SLOT_WORDS)
    if (slots[at + DIGEST_WORDS]) insert(larger, slots.subarray(at, at + SLOT_WORDS));
  return larger;
}
