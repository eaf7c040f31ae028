import type { Command } from 'commander';
import type { Finding } from '../../operations/doctor/findings';
import { Refusal } from '../../platform/errors';
import { EXIT } from '../exit-codes';
import { jsonOption } from '../options';
import { plain, report } from '../output';
import { tryCall } from '../trial';

export function addSetupCommands(program: Command): void {
  program
    .command('init')
    .description('write a commented .env and a campaign to start from')
    .argument('[folder]', 'where to write them', '.')
    .option('--example <name>', 'start from one of the examples, such as outage-notice')
    .action(async (folder: string, options: { example?: string }) =>
      (await import('../init.js')).init(folder, options.example),
    );

  program
    .command('schema')
    .description('print the JSON Schema with which an editor checks and completes a campaign file')
    .action(
      async () => void process.stdout.write((await import('../campaign-schema.js')).campaignJsonSchema()),
    );

  program
    .command('doctor')
    .description('check the services, the Telnyx account and the public URL, and say how to mend each')
    .option('--call <number>', 'instead, call and text your own phone, and report how Telnyx behaved')
    .option('--from <number>', 'with --call, the Telnyx number to use')
    .addOption(jsonOption())
    .action(async (options: { call?: string; from?: string; json?: boolean }) => {
      if (options.call !== undefined) return tryCall(options.call, options);
      if (options.from) throw new Refusal('--from goes with --call NUMBER.');
      const findings = await (await import('../diagnose.js')).diagnose(process.env);
      report(findings, options, describeFindings);
      if (findings.some(({ result }) => result === 'failed')) process.exitCode = EXIT.failed;
    });
}

function describeFindings(findings: Finding[]): string {
  const width = Math.max(...findings.map(({ check }) => check.length));
  const line = (result: string, check: string, text: string): string =>
    `${result.padEnd(7)}  ${check.padEnd(width)}  ${plain(text)}`;
  const count = (wanted: Finding['result']): number =>
    findings.filter(({ result }) => result === wanted).length;
  return [
    ...findings.flatMap(({ result, check, message, mend }) => [
      line(result === 'failed' ? 'FAILED' : result, check, message),
      ...(mend ? [line('', '', `Mend: ${mend}`)] : []),
    ]),
    '',
    `${count('ok')} ok, ${count('warning')} to look at, ${count('failed')} failed, ${count('skipped')} skipped`,
  ].join('\n');
}
