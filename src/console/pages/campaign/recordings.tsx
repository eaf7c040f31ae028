import { useMutation } from '@tanstack/preact-query';
import { Play } from 'lucide-preact';
import { useEffect } from 'preact/hooks';
import type { RecordingReport } from '../../../api/routes/recordings';
import { getFile } from '../../data/client';
import { usePaged } from '../../data/hooks';
import { ActionButton, DownloadButton } from '../../ui/buttons';
import { phoneNumber, span, words } from '../../ui/format';
import { Card } from '../../ui/page';
import { type Column, PagedTable } from '../../ui/table';
import { Time } from '../../ui/time';

const COLUMNS: Column<RecordingReport>[] = [
  { name: 'Number', cell: ({ call_id, phone }) => <a href={`/calls/${call_id}`}>{phoneNumber(phone)}</a> },
  { name: 'Question', kind: 'text', cell: ({ question }) => words(question) },
  { name: 'Made', cell: ({ made_at }) => <Time at={made_at} /> },
  { name: 'Length', kind: 'number', cell: ({ secs }) => secs !== null && span(secs) },
  { name: 'Recording', kind: 'number', cell: (recording) => <Player recording={recording} /> },
];

export function Recordings({ id }: { id: string }) {
  const list = usePaged<RecordingReport>(`/campaigns/${id}/recordings`, {}, 10);
  return list.result.data?.data.length ? (
    <Card title="Recordings" about="What people said after the beep">
      <PagedTable list={list} keyOf={(recording) => recording.id} columns={COLUMNS} empty={null} />
    </Card>
  ) : null;
}

/** An audio element cannot send the key, so the sound is fetched first. */
function Player({ recording: { id, phone, question, state } }: { recording: RecordingReport }) {
  const path = `/recordings/${encodeURIComponent(id)}/audio`;
  const loading = useMutation({ mutationFn: () => getFile(path).then(URL.createObjectURL) });
  const sound = loading.data;
  useEffect(() => () => sound && URL.revokeObjectURL(sound), [sound]);
  if (state !== 'stored')
    return (
      <span class="muted">{state === 'waiting' ? 'On its way from Telnyx' : 'Telnyx never sent it'}</span>
    );
  return (
    <div class="row end">
      {sound ? (
        <audio ref={focus} src={sound} controls autoplay aria-label={`What ${phoneNumber(phone)} said`} />
      ) : (
        <ActionButton action={loading}>
          <Play /> Play
        </ActionButton>
      )}
      <DownloadButton label="Save" from={path} fileName={`${phone} ${question}.mp3`} />
    </div>
  );
}

const focus = (element: HTMLElement | null): void => element?.focus();
