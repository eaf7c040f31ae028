import { relative, sep } from 'node:path';
import { ownerOf, READERS_OF_CALLS } from './layers.mjs';

// `FOR UPDATE` and `DO UPDATE` name no table to be written.
const WRITES = /\b(?:INSERT INTO|(?<!FOR |KEY |DO )UPDATE|DELETE FROM|COPY|TRUNCATE)\s+([a-z_]+|$)/g;
const READS_CALLS = /\b(?:FROM|JOIN)\s+calls\b/;

/** An ESLint rule that reads the SQL in strings. */
export const tableOwners = {
  meta: { type: 'problem', schema: [] },
  create(context) {
    const [top, second] = relative(context.cwd, context.filename).split(sep);
    const folder = top === 'src' ? second : top;

    function check(node, sql) {
      const report = (message) => context.report({ node, message });
      for (const [, table] of sql.matchAll(WRITES)) {
        const owner = ownerOf(table);
        if (!table) report('Name the table that is written, so that its owner can be checked.');
        else if (!owner) report(`"${table}" has no owner in scripts/lint/layers.mjs.`);
        else if (owner !== folder) report(`Only src/${owner} writes "${table}". Call a function there.`);
      }
      if (READS_CALLS.test(sql) && !READERS_OF_CALLS.includes(folder))
        report('Ask src/calls about calls, or read the view "attempts".');
    }

    return {
      Literal: (node) => typeof node.value === 'string' && check(node, node.value),
      TemplateElement: (node) => check(node, node.value.raw),
    };
  },
};
