import { type Command, Option } from 'commander';
import type { InboundMessage } from '../../api/routes/inbox';
import type { MessageRepeat } from '../../api/routes/message-repeats';
import type { OutgoingMessage } from '../../api/routes/outgoing-texts';
import { Refusal } from '../../platform/errors';
import { connect } from '../api-client';
import { exporting } from '../exporting';
import { listing } from '../listing';
import { jsonOption, tenantOption } from '../options';
import { plain, report } from '../output';
import { moment } from '../times';
import { addDoNotCallCommands } from './dnc';
import { addKeywordCommands } from './keywords';
import { addTextingCommands } from './texting';

const PREVIEW_LENGTH = 60;

const pathOf = (id: string): string => `/messages/${encodeURIComponent(id)}`;

const preview = (text: string): string =>
  text.length > PREVIEW_LENGTH ? `${[...text].slice(0, PREVIEW_LENGTH - 1).join('')}…` : text;

const DECIDED = { opt_out: 'marked as an opt-out', dismissed: 'dismissed' };
const OVERRIDDEN = { start: 'overridden by a later START', operator: 'since taken off the do-not-call list' };

function notesOn(message: InboundMessage): string {
  const { handled_at, unowned, twin_of, keyword, needs_review, carrier_replied, reply, media } = message;
  const notes = [
    !handled_at && 'waiting',
    unowned && 'unowned',
    twin_of && 'twin',
    keyword,
    message.answer && `answer ${message.answer}`,
    needs_review && 'review',
    message.decision && DECIDED[message.decision],
    message.overridden_by && OVERRIDDEN[message.overridden_by],
    carrier_replied && 'Telnyx replied',
    reply && `reply ${reply.state}`,
    media.length > 0 && `${media.length} attached`,
  ];
  return notes.filter(Boolean).join(', ');
}

function describeMessage(message: InboundMessage): string {
  const { id, tenant, from, to, received_at, text, media, cost, twin_of, reply } = message;
  const lines = {
    Message: id,
    Tenant: tenant,
    From: from,
    To: to,
    Received: received_at,
    Text: text,
    Attached: media.map(({ url }) => url).join(' '),
    Cost: `USD ${cost}`,
    Notes: notesOn(message),
    Decided: message.decided_at,
    'Twin of': twin_of,
    Reply: reply && `${reply.text}${reply.reason ? ` (${reply.reason})` : ''}`,
  };
  return Object.entries(lines)
    .flatMap(([label, value]) => (value ? `${label.padEnd(10)}${plain(value)}` : []))
    .join('\n');
}

const withFilters = (command: Command): Command =>
  command
    .addOption(tenantOption())
    .option('--from <number>', 'keep to one sender')
    .addOption(
      new Option(
        '--only <kind>',
        'those that may be opt-outs, suspected duplicates (twins), or those to unowned numbers',
      ).choices(['review', 'twins', 'unowned']),
    );

export function addMessageCommands(program: Command): void {
  const messages = program.command('messages').description('send a text, and read those that came and went');
  addTextingCommands(messages);

  listing<InboundMessage>(
    withFilters(messages.command('list').description('list inbound texts, newest first')),
    '/messages',
    {
      none: 'No texts match.',
      columns: {
        id: ({ id }) => id,
        received: ({ received_at }) => moment(received_at),
        tenant: ({ tenant }) => tenant,
        from: ({ from }) => from,
        to: ({ to }) => to,
        cost: ({ cost }) => cost,
        notes: notesOn,
        text: ({ text }) => preview(text),
      },
    },
  );
  exporting(
    withFilters(messages.command('export').description('print inbound texts as CSV')),
    '/messages/export',
  );

  messages
    .command('show <id>')
    .description('show an inbound text in full, with its reply')
    .addOption(jsonOption())
    .action(async (id: string, options: { json?: boolean }) =>
      report(await (await connect()).get<InboundMessage>(pathOf(id)), options, describeMessage),
    );

  messages
    .command('review <id>')
    .description('decide whether any text is an opt-out, or change a decision')
    .addOption(new Option('--opt-out', 'it is: put its sender on the do-not-call list').conflicts('dismiss'))
    .option('--dismiss', 'it is not: its sender may be contacted again')
    .addOption(jsonOption())
    .action(review);

  const repeats = messages.command('repeats').description('webhooks that were dropped as repeats of a text');
  listing<MessageRepeat>(
    repeats
      .command('list', { isDefault: true })
      .description('list them, newest first')
      .addOption(tenantOption()),
    '/messages/repeats',
    {
      none: 'No repeats were dropped.',
      columns: {
        received: ({ received_at }) => moment(received_at),
        tenant: ({ tenant }) => tenant,
        key: ({ key }) => key,
        event: ({ event_id }) => event_id,
        'dropped by': ({ dropped_by }) => dropped_by,
      },
    },
  );
  exporting(
    repeats.command('export').description('print them as CSV').addOption(tenantOption()),
    '/messages/repeats/export',
  );

  const outgoing = messages
    .command('outgoing')
    .description('list replies and campaign texts with their delivery, newest first')
    .addOption(tenantOption())
    .option('--to <number>', 'keep to one recipient')
    .option('--state <state>', 'keep to one state, such as unknown, blocked or withheld');
  listing<OutgoingMessage>(outgoing, '/messages/outgoing', {
    none: 'No outgoing texts match.',
    columns: {
      queued: ({ queued_at }) => moment(queued_at),
      tenant: ({ tenant }) => tenant,
      to: ({ to }) => to,
      kind: ({ kind }) => kind,
      state: ({ state }) => state,
      cost: ({ cost }) => cost,
      text: ({ text }) => preview(text),
      reason: ({ reason }) => reason,
    },
  });

  addKeywordCommands(program);
  addDoNotCallCommands(program);
}

async function review(id: string, options: { optOut?: true; dismiss?: true; json?: boolean }): Promise<void> {
  if (!options.optOut && !options.dismiss)
    throw new Refusal('Say what you have decided: --opt-out or --dismiss.');
  const api = await connect();
  const message = await api.send<InboundMessage>('POST', `${pathOf(id)}/review`, {
    opt_out: !options.dismiss,
  });
  report(message, options, describeDecision);
}

function describeDecision({ from, tenant, opt_out, overridden_by }: InboundMessage): string {
  const subject = `The text from ${plain(from)}`;
  if (!opt_out) return `${subject} is not an opt-out.`;
  if (!overridden_by) return `${subject} counts as a STOP.`;
  const cause =
    overridden_by === 'start'
      ? 'their later START overrides it'
      : 'the number has since been taken off the list';
  return `${subject} counts as a STOP, but ${cause}, so they may still be contacted. To prevent that: ringtrue dnc add ${plain(from)} --tenant ${tenant}`;
}
