import type { SharedPhones as Shared } from '../../../api/routes/campaign-review';
import type { CampaignPlan } from '../../../api/routes/campaigns';
import { SELDOM_MS, useGet } from '../../data/hooks';
import { DownloadButton } from '../../ui/buttons';
import { count, counted, phoneNumber, sentence } from '../../ui/format';
import { languageName } from '../../ui/languages';
import { Card, Facts } from '../../ui/page';
import { RefusedRows } from '../../ui/refused-rows';
import { Table } from '../../ui/table';

export function Languages({ languages }: Pick<CampaignPlan, 'languages'>) {
  if (languages.length === 0) return null;
  return (
    <Card title="Languages" about="Those who ask for a language that the campaign lacks get its main one.">
      <Table
        rows={languages}
        keyOf={({ asked, gets }) => `${asked} ${gets}`}
        columns={[
          { name: 'Asked for', cell: ({ asked }) => languageName(asked) || 'None' },
          { name: 'Gets', kind: 'text', cell: ({ gets }) => languageName(gets) },
          { name: 'Rows', kind: 'number', cell: ({ rows }) => count(rows) },
        ]}
      />
    </Card>
  );
}

export function SharedPhones({ id }: { id: string }) {
  const { phones = 0, first = [] } =
    useGet<Shared>(`/campaigns/${id}/plan/shared-phones`, SELDOM_MS).data ?? {};
  if (phones === 0) return null;
  const more = phones > first.length ? ` These are the first ${first.length}.` : '';
  return (
    <Card
      title="Phones that are reached more than once"
      about={`${counted(phones, 'phone is', 'phones are')} in several rows, and each row gets its own call or text.${more}`}
    >
      <Table
        rows={first}
        keyOf={({ phone }) => phone}
        columns={[
          { name: 'Phone', cell: ({ phone }) => phoneNumber(phone) },
          { name: 'Rows', kind: 'number', cell: ({ rows }) => count(rows) },
          {
            name: 'Lines of the file',
            kind: 'text',
            cell: ({ lines, rows }) => `${lines.join(', ')}${rows > lines.length ? '…' : ''}`,
          },
        ]}
      />
    </Card>
  );
}

export function LeftOut({
  id,
  name,
  plan,
  again,
}: {
  id: string;
  name: string;
  plan: CampaignPlan;
  again: boolean;
}) {
  const left = plan.not_called.reduce((sum, { rows }) => sum + rows, 0);
  const listed = [...plan.refused, ...plan.opted_out, ...plan.held].sort((a, b) => a.line - b.line);
  if (left === 0) return null;
  const download = (
    <DownloadButton
      from={`/campaigns/${id}/plan/left-out?again=${again}`}
      fileName={`${name} - left out.csv`}
      label="Download all"
    />
  );
  return (
    <Card
      title="Left out"
      about={`${counted(left, 'row')}, which will still be in the export`}
      actions={download}
    >
      {left > listed.length && (
        <Facts
          of={Object.fromEntries(plan.not_called.map(({ reason, rows }) => [sentence(reason), count(rows)]))}
        />
      )}
      <RefusedRows rows={listed} />
    </Card>
  );
}
