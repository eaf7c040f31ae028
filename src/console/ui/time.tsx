import { dayAndTime } from './format';

const inFull = new Intl.DateTimeFormat(undefined, { dateStyle: 'full', timeStyle: 'long' });

export function Time({ at }: { at: string }) {
  return (
    <time dateTime={at} title={inFull.format(new Date(at))}>
      {dayAndTime(at)}
    </time>
  );
}
