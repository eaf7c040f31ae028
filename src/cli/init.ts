import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../platform/errors';
import { packagePath } from '../platform/paths';
import { campaignJsonSchema } from './campaign-schema';
import { say } from './output';
import { FIRST_CAMPAIGN, STARTER_ENV } from './starter-files';

interface File {
  name: string;
  content: string | Buffer;
  mode?: number;
}

const SCHEMA_FILE = 'campaign.schema.json';
const SCHEMA_LINE = `# yaml-language-server: $schema=${SCHEMA_FILE}\n`;

/** A follow-up is YAML too, but has no contacts and needs fewer fields. */
const isCampaign = ({ name, content }: File): boolean =>
  name.endsWith('.yaml') && /^contacts:/m.test(content.toString());

function filesOf(example: string): File[] {
  return readdirSync(packagePath('examples', example)).map((name) => {
    const path = packagePath('examples', example, name);
    return { name, content: readFileSync(path), mode: statSync(path).mode };
  });
}

function exampleNamed(name: string): File[] {
  const names = readdirSync(packagePath('examples')).filter((one) => filesOf(one).some(isCampaign));
  if (names.includes(name)) return filesOf(name);
  throw new Refusal(`There is no example "${name}". Choose one of these: ${names.join(', ')}.`);
}

/** Writes the files that a new user starts from, and overwrites none. */
export function init(folder: string, example: string | undefined): void {
  const own: File[] = example === undefined ? FIRST_CAMPAIGN : exampleNamed(example);
  const files: File[] = [
    { name: '.env', content: STARTER_ENV, mode: 0o600 },
    ...own.map((file) =>
      isCampaign(file) ? { ...file, content: SCHEMA_LINE + file.content.toString() } : file,
    ),
    { name: SCHEMA_FILE, content: campaignJsonSchema() },
  ];
  mkdirSync(folder, { recursive: true });
  for (const { name, content, mode = 0o644 } of files) {
    const path = join(folder, name);
    const kept = existsSync(path);
    if (!kept) writeFileSync(path, content, { flag: 'wx', mode });
    say(kept ? `Kept ${path}, which was already there.` : `Wrote ${path}.`);
  }
  say(`\nNext${folder === '.' ? '' : `, in ${folder}`}:\n${nextSteps(own, example)}`);
}

function guideTo(example: string): string | undefined {
  return readdirSync(packagePath('docs', 'guides'))
    .map((name) => packagePath('docs', 'guides', name))
    .find((path) => readFileSync(path, 'utf8').includes(`$ ringtrue init --example ${example}\n`));
}

function nextSteps(files: File[], example: string | undefined): string {
  // Such an example may need a step before its start, like saving a list.
  const guide = example && guideTo(example);
  if (guide) return `  follow the guide in ${guide}`;
  return `  ringtrue run ${files.find(isCampaign)?.name} --simulate    rehearse the campaign; nobody is called or texted
  ringtrue doctor                          check the Telnyx settings, once .env has them`;
}
