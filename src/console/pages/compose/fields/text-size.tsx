import { keepPreviousData, useQuery } from '@tanstack/preact-query';
import { useWatch } from 'react-hook-form';
import type { TextSize } from '../../../../api/routes/composing';
import { send } from '../../../data/client';
import { counted } from '../../../ui/format';
import { useDraft, useSettled, useValue } from '../draft';

interface SizeProps {
  name: string;
  /** Its language, if that is not the campaign's own. */
  tag: string | undefined;
  /** It may be someone's first text, which has to say how to opt out. */
  first: boolean;
}

/** The parts that the text in a box is sent as, counted by the server just as it will charge them. */
export function TextSizeNote({ name, tag, first }: SizeProps) {
  const { firstRow: values } = useDraft();
  const [text, language] = [
    useSettled<string>(useWatch({ name }) ?? '').slice(0, 3000),
    useValue('language'),
  ];
  const asked = { text, values, first, language: tag ?? language };
  const { data } = useQuery({
    queryKey: ['text size', asked],
    queryFn: () => send<TextSize>('POST', '/compose/text-size', asked),
    placeholderData: keepPreviousData,
    enabled: text.trim() !== '',
    staleTime: 'static',
  });
  if (!data || !text.trim()) return <span role="status" />;
  const { parts, most_parts, costly } = data;
  const added = /\n([^\n]*STOP[^\n]*)$/.exec(data.text)?.[1];
  return (
    <span role="status">
      <strong class={parts > most_parts ? 'bad toned' : undefined}>
        {counted([...data.text].length, 'character')}, {counted(parts, 'part')}.
      </strong>
      {parts > most_parts && ` A text can have ${most_parts} at most.`}
      {text.includes('{{') &&
        (Object.keys(values).length > 0
          ? ' Counted with the first row’s values.'
          : ' The columns’ values will add to that.')}
      {added && !text.includes(added) && ` That includes “${added}”, which is added to someone’s first text.`}
      {costly.length > 0 && (
        <span class="warn toned">
          {' '}
          Because of {costly.slice(0, 5).join(' ')}, a part holds 70 characters instead of 160.
        </span>
      )}
    </span>
  );
}
