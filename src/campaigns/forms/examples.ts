import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { packagePath } from '../../platform/paths';
import { type LoadedCampaign, loadCampaign } from '../yaml';

export interface Example {
  /** The first sentence of the comment at the top of its file. */
  about: string;
  campaign: LoadedCampaign;
  /** The text of its contact file, if it comes with one. */
  contacts: string | null;
}

function exampleAt(path: string): Example | [] {
  const text = readFileSync(path, 'utf8');
  // A follow-up's file is no campaign by itself.
  if (!/^contacts:/m.test(text)) return [];
  const campaign = loadCampaign(text, path);
  const file = readdirSync(dirname(path))
    .filter((name) => name.endsWith('.csv'))
    .sort()
    .at(-1);
  const about =
    /^(#.*\n)*/
      .exec(text)?.[0]
      .replace(/^# ?|\n/gm, ' ')
      .replace(/ +/g, ' ')
      .trim() ?? '';
  return {
    about: about.replace(/(?<=\.) .*/, ''),
    campaign,
    contacts: file ? readFileSync(join(dirname(path), file), 'utf8') : null,
  };
}

let examples: Example[] | undefined;

/** The campaigns that ship in examples/. */
export function listExamples(): Example[] {
  const root = packagePath('examples');
  return (examples ??= readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.yaml'))
    .sort()
    .flatMap((name) => exampleAt(join(root, name))));
}
