// How texts that the phrases were not tuned on are read: node scripts/run-tool.mjs bench/wordings/main.ts
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { intentOf } from '../../src/messages/wording';

type Wordings = Record<string, Record<string, string[]>>;

const RESULTS = { stop: 'opted out', unclear: 'held', start: 'neither', none: 'neither' };

const wordings = parse(readFileSync('bench/wordings/held-out.yaml', 'utf8')) as Wordings;
const counts: Record<string, Record<string, number>> = {};
for (const [label, texts] of Object.values(wordings).flatMap((language) => Object.entries(language))) {
  const row = (counts[label] ??= { 'opted out': 0, held: 0, neither: 0 });
  for (const text of texts) {
    const result = RESULTS[intentOf(text) ?? 'none'];
    row[result] = (row[result] ?? 0) + 1;
  }
}
console.table(counts);
