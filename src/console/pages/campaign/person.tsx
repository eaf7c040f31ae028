import { MessageSquare, MessageSquareReply, Phone } from 'lucide-preact';
import { useRoute } from 'preact-iso/router';
import type { CampaignReport } from '../../../api/routes/campaigns';
import type { ContactHistory } from '../../../api/routes/contact-history';
import type { Outcome } from '../../../conversation/outcomes';
import { useGet } from '../../data/hooks';
import { Badge } from '../../ui/badge';
import { phoneNumber, usd } from '../../ui/format';
import { OutcomeLabel } from '../../ui/outcomes';
import { Card, Facts, Page } from '../../ui/page';
import { Loaded } from '../../ui/states';
import { TextBadge } from '../../ui/status';
import { Time } from '../../ui/time';
import { conversationPath } from '../inbox/frame';
import { answersOf } from './answers';
import { RowStatus } from './rows';

const ICONS = { call: Phone, text: MessageSquare, reply: MessageSquareReply };

export function PersonPage() {
  const { id = '', line = '' } = useRoute().params;
  const path = `/campaigns/${encodeURIComponent(id)}`;
  const campaign = useGet<CampaignReport>(path).data;
  return (
    <Loaded result={useGet<ContactHistory>(`${path}/contacts/${encodeURIComponent(line)}`)}>
      {(row) => (
        <Page
          title={row.phone ? phoneNumber(row.phone) : `Line ${row.line}`}
          about={`Line ${row.line} of the list`}
          parent={{ href: path, name: campaign?.name ?? 'Campaign' }}
          actions={
            campaign &&
            row.phone && (
              <a class="button" href={conversationPath(campaign.tenant, row.phone)}>
                <MessageSquare /> Conversation
              </a>
            )
          }
        >
          <div class="split">
            <Card
              title="Attempts"
              about={row.history.length > 0 ? 'Oldest first' : 'Nothing has gone out to this row.'}
            >
              <Attempts history={row.history} />
            </Card>
            <div class="stack">
              <Card title="Result">
                <Facts
                  of={{
                    Status: <RowStatus contact={row} />,
                    Answer: row.answer,
                    ...answersOf(row),
                    Cost: usd(row.cost),
                  }}
                />
              </Card>
              <Card title="In the file">
                <Facts
                  of={Object.fromEntries(
                    (campaign?.columns ?? []).map((name, index) => [name, row.cells[index]]),
                  )}
                />
              </Card>
            </div>
          </div>
        </Page>
      )}
    </Loaded>
  );
}

function Attempts({ history }: Pick<ContactHistory, 'history'>) {
  const calls = history.filter(({ kind }) => kind === 'call');
  return (
    <ol class="list">
      {history.map((one) => {
        const { kind, id, at, phone, result, reason, text, answer } = one;
        const Icon = ICONS[kind];
        return (
          <li key={kind + id} class="checked plain">
            <Icon />
            <div>
              <div class="row">
                {kind === 'call' ? (
                  <>
                    <a href={`/calls/${id}`}>Call {calls.indexOf(one) + 1}</a>
                    {result ? (
                      <OutcomeLabel outcome={result as Outcome} />
                    ) : (
                      <Badge tone="good">On the line</Badge>
                    )}
                  </>
                ) : (
                  <>
                    <strong>{kind === 'text' ? 'Text' : 'Their reply'}</strong>
                    {result && <TextBadge state={result} />}
                  </>
                )}
                {answer && <Badge tone="info">Answer: {answer}</Badge>}
              </div>
              {text && <blockquote dir="auto">{text}</blockquote>}
              <small>
                <Time at={at} /> · {[phoneNumber(phone), reason].filter(Boolean).join(' · ')}
              </small>
            </div>
          </li>
        );
      })}
    </ol>
  );
}
