import type { Command } from 'commander';
import type { AuditReport } from '../../api/routes/audit';
import { connect } from '../api-client';
import { EXIT } from '../exit-codes';
import { resultOf } from '../long-work';
import { jsonOption } from '../options';
import { report, table } from '../output';

function describe({ holds, breaches }: AuditReport): string {
  const lines = breaches.map(({ promise, rule, row, detail }) => [promise, rule, row, detail]);
  return holds
    ? 'Every promise holds on the stored data.'
    : table(['promise', 'rule', 'row', 'detail'], lines);
}

export function addAuditCommand(program: Command): void {
  program
    .command('audit')
    .description(
      'check the promises on the stored data, and name each row that breaks one; exits 0 only if all hold',
    )
    .addOption(jsonOption())
    .action(async (options: { json?: boolean }) => {
      const api = await connect();
      const found = await resultOf<AuditReport>(api, 'Auditing', await api.begin('GET', '/audit'));
      report(found, options, describe);
      if (!found.holds) process.exitCode = EXIT.failed;
    });
}
