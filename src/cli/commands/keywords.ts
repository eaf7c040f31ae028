import type { Command } from 'commander';
import type { KeywordReply } from '../../api/routes/keywords';
import { connect } from '../api-client';
import { listing } from '../listing';
import { jsonOption, tenantOption } from '../options';
import { plain, report } from '../output';

interface Options {
  tenant?: string;
  json?: boolean;
}

const pathOf = (keyword: string): string => `/keywords/${encodeURIComponent(keyword)}`;

export function addKeywordCommands(program: Command): void {
  const keywords = program.command('keywords').description('set the automatic replies to inbound texts');
  keywords
    .command('set')
    .description('answer a keyword with a reply')
    .argument('<keyword>', 'the whole text, in any case; "*" for every text that matches no other')
    .argument('<reply>')
    .addOption(tenantOption())
    .addOption(jsonOption())
    .action(async (word: string, reply: string, { tenant, json }: Options) => {
      const set = await (await connect()).send<KeywordReply>('PUT', pathOf(word), { reply }, { tenant });
      report(set, { json }, () => `${set.keyword} is answered with: ${plain(set.reply)}`);
    });

  listing<KeywordReply>(
    keywords.command('list').description("list a tenant's keywords").addOption(tenantOption()),
    '/keywords',
    {
      none: 'There are no keywords.',
      columns: {
        KEYWORD: ({ keyword }) => keyword,
        REPLY: ({ reply }) => reply,
      },
    },
  );

  keywords
    .command('remove <keyword>')
    .description('stop answering a keyword')
    .addOption(tenantOption())
    .addOption(jsonOption())
    .action(async (word: string, { tenant, json }: Options) => {
      const removed = await (
        await connect()
      ).send<KeywordReply>('DELETE', pathOf(word), undefined, { tenant });
      report(removed, { json }, ({ keyword }) => `Removed ${keyword}.`);
    });
}
