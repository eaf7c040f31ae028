import { ChevronLeft, PhoneIncoming, PhoneOutgoing } from 'lucide-preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Page } from '../../../api/paging';
import type { ConversationEntry } from '../../../api/routes/conversations';
import type { DoNotCallNumber } from '../../../api/routes/do-not-call';
import type { InboundMessage } from '../../../api/routes/inbox';
import { withQuery } from '../../data/client';
import { LIVE_MS, useGet, usePaged } from '../../data/hooks';
import { phoneNumber, words } from '../../ui/format';
import { Loaded, Notice } from '../../ui/states';
import { Time } from '../../ui/time';
import { Answer } from './answer';
import { Attachments, Marks } from './message';

const STEP = 50;
const MOST = 1000;

export function Thread({ tenant, phone, back }: { tenant: string; phone: string; back: string }) {
  const [limit, setLimit] = useState(STEP);
  const { result } = usePaged<ConversationEntry>(
    '/messages/conversation',
    { tenant, phone },
    limit,
    2 * LIVE_MS,
  );
  const theirs =
    usePaged<InboundMessage>('/messages', { tenant, from: phone }, limit).result.data?.data ?? [];
  const listed = useGet<Page<DoNotCallNumber>>(withQuery('/do-not-call/numbers', { tenant, phone })).data
    ?.data;
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => heading.current?.focus({ preventScroll: true }), []);
  const entries = result.data?.data ?? [];
  const lastReceived = entries.find(({ kind, direction }) => kind === 'text' && direction === 'inbound');
  const latest = lastReceived ?? entries[0];
  return (
    <section class="thread" aria-label="Conversation">
      <header>
        <a class="parent" href={back}>
          <ChevronLeft /> Conversations
        </a>
        <h2 ref={heading} tabIndex={-1}>
          {phoneNumber(phone)}
        </h2>
        <small>
          {latest && `With ${phoneNumber(latest.our_number)} · `}Tenant {tenant}
        </small>
      </header>
      <div class="said" tabIndex={0} role="log" aria-label="Texts and calls">
        <Loaded result={result}>
          {({ data, next_cursor }) => (
            <ol>
              {next_cursor && limit < MOST && (
                <li class="aside">
                  <button class="small" onClick={() => setLimit(limit + STEP)}>
                    Show earlier
                  </button>
                </li>
              )}
              {data.length === 0 && <li class="aside">There has been no text or call with this number.</li>}
              {data
                .toReversed()
                .map((entry) =>
                  entry.kind === 'call' ? (
                    <Call key={entry.id} entry={entry} />
                  ) : (
                    <Text key={entry.id} entry={entry} message={theirs.find(({ id }) => id === entry.id)} />
                  ),
                )}
            </ol>
          )}
        </Loaded>
      </div>
      <footer>
        {listed?.some((number) => number.phone === phone) ? (
          <Notice tone="warn" action={<a href={withQuery('/do-not-call', { tenant, phone })}>See why</a>}>
            This number is on the do-not-call list, so it cannot be texted.
          </Notice>
        ) : (
          latest &&
          phone.startsWith('+') && (
            <Answer
              to={
                lastReceived ? { reply_to: lastReceived.id } : { tenant, to: phone, from: latest.our_number }
              }
            />
          )
        )}
      </footer>
    </section>
  );
}

function Call({ entry: { id, at, direction, result, answer } }: { entry: ConversationEntry }) {
  return (
    <li class="aside">
      {direction === 'inbound' ? <PhoneIncoming /> : <PhoneOutgoing />}
      <a href={`/calls/${id}`}>{direction === 'inbound' ? 'They called' : 'We called'}</a>
      <span>
        {[result && words(result), answer].filter(Boolean).join(', ') || 'On the line'} · <Time at={at} />
      </span>
    </li>
  );
}

function Text({ entry, message }: { entry: ConversationEntry; message: InboundMessage | undefined }) {
  const { direction, at, text, result, reason, answer } = entry;
  const notes = [result && words(result), reason, answer && `Counted as “${answer}”`].filter(Boolean);
  return (
    <li class={direction}>
      <div class="bubble">
        <bdi>{text}</bdi>
        {message && <Attachments message={message} />}
      </div>
      <small>
        {direction === 'inbound' ? 'Received' : 'Sent'} <Time at={at} />
        {notes.map((note) => ` · ${note}`)}
      </small>
      {message && <Marks message={message} />}
    </li>
  );
}
