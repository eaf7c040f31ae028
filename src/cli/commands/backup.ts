import { resolve } from 'node:path';
import type { Command } from 'commander';
import { Refusal } from '../../platform/errors';
import type { CatchUp } from '../../maintenance/catch-up';
import type { Restored } from '../../maintenance/restore';
import { requireFile } from '../files';
import { jsonOption } from '../options';
import { report, say } from '../output';

const maintenance = (): Promise<typeof import('../../roles/maintenance.js')> =>
  import('../../roles/maintenance.js');

export function addBackupCommands(program: Command): void {
  program
    .command('backup <file>')
    .description('save the whole database to a file; Ringtrue may be running')
    .action(async (file: string) => {
      await (await maintenance()).backUp(process.env, resolve(file), say);
      say(`Saved ${file}. It holds phone numbers, texts and webhook secrets: keep it private.`);
    });
  program
    .command('restore [file]')
    .description('load a backup into an empty database, as a new installation with its campaigns paused')
    .option('--in-place', 'take no file: the database is already a copy, from pg_restore or a snapshot')
    .addOption(jsonOption())
    .action(restore);
  program
    .command('catch-up')
    .description(
      'after a restore, learn from Telnyx who was rung or opted out since, so that campaigns may run',
    )
    .option('--force', 'go on even if that cannot be learned')
    .addOption(jsonOption())
    .action(async (options: { force?: boolean; json?: boolean }) => {
      report(
        await (await maintenance()).catchUp(process.env, options.force ?? false, say),
        options,
        describeCatchUp,
      );
    });
}

async function restore(
  file: string | undefined,
  options: { inPlace?: boolean; json?: boolean },
): Promise<void> {
  if (Boolean(file) === Boolean(options.inPlace))
    throw new Refusal('Give either a backup file or --in-place.');
  if (file) requireFile(file);
  report(
    await (await maintenance()).restore(process.env, file && resolve(file), say),
    options,
    describeRestore,
  );
  say(
    'Nobody is rung or texted yet. If this replaces the original, start Ringtrue and run "ringtrue catch-up".',
  );
}

function describeRestore(restored: Restored): string {
  return [
    `New installation id         ${restored.installation}`,
    `May lack everything since   ${restored.unknown_since.toISOString()}`,
    `Campaigns paused            ${restored.paused_campaigns}`,
    `Live calls marked as ended  ${restored.ended_calls}`,
    `Queued texts dropped        ${restored.withheld_texts}`,
    `Webhook endpoints disabled  ${restored.disabled_endpoints}`,
  ].join('\n');
}

function describeCatchUp(caught: CatchUp): string {
  return [
    `Events that the backup lacked      ${caught.events}`,
    `Calls added to its campaigns       ${caught.added_calls}`,
    `Calls that fit none of them        ${caught.unplaced_calls}`,
    ...(caught.unread ? [`Forced, although ${caught.unread}.`] : []),
    ...caught.disabled_endpoints.map((id) => `Webhook endpoint ${id} is still disabled.`),
    'Campaigns may run again. Resume them with "ringtrue campaign resume --all", or each by its id.',
  ].join('\n');
}
