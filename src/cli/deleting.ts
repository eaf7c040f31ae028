import { Option } from 'commander';
import { Refusal } from '../platform/errors';
import { connect, type Query } from './api-client';
import { resultOf } from './long-work';
import { plain, report } from './output';

export const yesOption = (): Option => new Option('--yes', 'go ahead; this cannot be undone');

export async function deleteForGood(
  what: string,
  path: string,
  options: { yes?: boolean; json?: boolean },
  query?: Query,
): Promise<void> {
  if (!options.yes) throw new Refusal(`Deleting ${plain(what)} cannot be undone. Add --yes to go ahead.`);
  const api = await connect();
  const deleted = await resultOf(api, 'Deleting', await api.begin('DELETE', path, undefined, query));
  report(deleted, options, () => `Deleted ${plain(what)}.`);
}
