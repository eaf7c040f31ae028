// Prints what Redocly's recommended rules find in the document on stdin. Unlike its CLI, the library calls nobody.
import { text } from 'node:stream/consumers';
import { createConfig, lintFromString } from '@redocly/openapi-core';

const config = await createConfig({ extends: ['recommended'] });
const problems = await lintFromString({
  source: await text(process.stdin),
  absoluteRef: '/openapi.json',
  config,
});
console.log(
  JSON.stringify(
    problems.map(({ ruleId, message, location }) => `${ruleId} at ${location[0].pointer}: ${message}`),
  ),
);
