import { execFile } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { raiseAlert } from '../../src/platform/alerts';
import type { Figure } from '../figures';
import type { Lab } from '../rig/lab';
import { CLI, isolated } from '../rig/processes';
import { CAMPAIGN, nthPhone, type Ringtrue } from '../rig/ringtrue';
import { RATES, type Subjects } from './subjects';
import { timed } from './timing';

// Left out: the commands that run until they are stopped, or until a campaign of their own has ended, and `catch-up`,
// which waits for the carrier. `audit` and the long exports take as long as their routes.
// "{kind}" stands for a subject, and "> name" keeps the id in a command's JSON for the later ones.
const COMMANDS = `
  --help
  init starter
  migrate
  status
  doctor
  contacts check contacts.csv --country US
  campaign start campaign.yaml --dry-run
  campaign start campaign.yaml --json > campaign
  campaign pause {campaign}
  campaign resume {campaign}
  campaign set {campaign} --max-channels 2
  campaign export {campaign}
  campaign cancel {campaign}
  campaign test campaign.yaml --to {phone}
  campaign redial {campaigns} --outcome busy --dry-run
  campaign list
  campaign show {campaigns}
  calls list
  calls show {calls}
  calls hangup {calls}
  messages list
  messages show {messages}
  messages review {messages} --dismiss
  messages export --tenant idle
  messages repeats list
  messages repeats export
  messages outgoing
  keywords set hours Always
  keywords list
  keywords remove hours
  dnc add {phone}
  dnc import contacts.csv --tenant idle
  dnc list
  dnc export --tenant idle
  dnc remove {phone}
  tenant create {tenant}
  tenant update {tenant} --max-channels 2
  tenant numbers add {tenant} {phone}
  tenant numbers remove {tenant} {phone}
  tenant topup {tenant} 20 --reference first
  tenant adjust {tenant} 1 --reference second --reason goodwill
  tenant suspend {tenant}
  tenant resume {tenant}
  tenant statement {tenant}
  tenant list
  tenant show {tenants}
  tenant usage {tenants}
  rates import rates.csv --tenant {tenant}
  rates list --tenant {tenant}
  webhook add {url} --tenant {tenant} --json > webhook
  webhook list
  webhook update {webhook} --events all
  webhook rotate {webhook}
  webhook test {webhook}
  webhook disable {webhook}
  webhook enable {webhook}
  webhook deliveries {webhook}
  webhook replay {webhook}
  webhook remove {webhook}
  keys create bench --json > key
  keys list
  keys revoke {key}
  alerts list
  alerts dismiss {alert}
  repairs
  unmatched
  actions
  backup backup.dump`;

/** Each command once, from its start to its exit. `round` names what it creates. */
export async function timeCommands(
  { home, db }: Lab,
  ringtrue: Ringtrue,
  subjects: Subjects,
  round: string,
): Promise<Figure[]> {
  const cwd = mkdtempSync(join(home, 'commands-'));
  const tomorrow = new Date(Date.now() + 86_400_000);
  const files = {
    'contacts.csv': `phone\n${nthPhone(1)}\n`,
    'rates.csv': RATES,
    'campaign.yaml': JSON.stringify({
      ...CAMPAIGN,
      message: round,
      contacts: 'contacts.csv',
      start_at: tomorrow,
    }),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  const { url, key } = ringtrue.endpoint;
  const env = isolated(home, { ...ringtrue.env, RINGTRUE_URL: url, RINGTRUE_API_KEY: key });
  await raiseAlert(db, {
    kind: 'command_refused',
    subject: `${round} command`,
    message: 'An alert to dismiss.',
  });
  const [alert] = await ringtrue.api.list<{ id: number }>('/alerts', {}, 1);
  const known: Record<string, string> = {
    ...subjects,
    tenant: round,
    alert: String(alert?.id),
    phone: nthPhone(2),
    url: ringtrue.webhookUrl,
  };

  const figures: Figure[] = [];
  for (const line of COMMANDS.trim().split('\n')) {
    const [command = '', keepAs] = line.trim().split(' > ');
    const args = command.replace(/\{(\w+)\}/g, (_all, name: string) => known[name] ?? '').split(' ');
    const value = await timed(async () => {
      const { stdout } = await promisify(execFile)(process.execPath, [CLI, ...args], {
        cwd,
        env,
        timeout: 600_000,
      });
      if (keepAs) known[keepAs] = (JSON.parse(stdout) as { id: string }).id;
    });
    figures.push({ measure: `ringtrue ${command}`, unit: 'ms', value });
  }
  return figures;
}
