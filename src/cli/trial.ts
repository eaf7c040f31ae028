import type { TrialReport } from '../api/routes/doctor';
import { connect } from './api-client';
import { EXIT } from './exit-codes';
import { plain, report, say, table } from './output';

const LABELS = { held: 'held', broke: 'BROKE', noted: 'noted', not_seen: 'not seen' };
const INDENT = ' '.repeat(10);

export async function tryCall(to: string, options: { from?: string; json?: boolean }): Promise<void> {
  const api = await connect();
  say(`Calling and texting your phone. Both cost what they always do.
Answer, say "Hello" as you usually would, press 1 when you are asked, and stay on until it hangs up.
The report follows about a minute after the call. It holds no number or secret.\n`);
  const trial = await api.send<TrialReport>('POST', '/doctor/call', { to, from: options.from });
  report(trial, options, describeTrial);
  if (trial.assumptions.some(({ result }) => result === 'broke')) process.exitCode = EXIT.failed;
}

function describeTrial({ version, carrier, started_at, assumptions, timeline }: TrialReport): string {
  const count = (wanted: string): number => assumptions.filter(({ result }) => result === wanted).length;
  const fields = new Map(
    timeline.filter((moment) => moment.fields.length > 0).map(({ what, fields: names }) => [what, names]),
  );
  return [
    `Ringtrue ${version}: a test call through ${carrier === 'telnyx' ? 'Telnyx' : 'a simulated Telnyx'}, ${started_at}`,
    '',
    ...assumptions.flatMap(({ assumption, result, saw, means }) => [
      `${LABELS[result].padEnd(INDENT.length)}${assumption}.`,
      ...[saw, means].flatMap((line) => (line ? INDENT + plain(line) : [])),
    ]),
    '',
    table(
      ['secs', 'from', 'what', 'lag', 'detail'],
      timeline.map(({ secs, from, what, lag_secs, detail }) => [
        secs.toFixed(2),
        from,
        what,
        lag_secs?.toFixed(2),
        detail,
      ]),
    ),
    '',
    ...(fields.size > 0
      ? [
          'Fields of each event:',
          ...[...fields].map(([what, names]) => plain(`  ${what}: ${names.join(' ')}`)),
          '',
        ]
      : []),
    'One call cannot try a repeated or refused dial, a transfer, call screening or a STOP.',
    `${count('held')} held, ${count('broke')} broke, ${count('noted')} noted, ${count('not_seen')} not seen`,
  ].join('\n');
}
