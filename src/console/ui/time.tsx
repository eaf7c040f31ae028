import { dayAndTime } from './format';

export function Time({ at }: { at: string }) {
  return (
    <time
      dateTime={at}
      title={new Date(at).toLocaleString(undefined, { dateStyle: 'full', timeStyle: 'long' })}
    >
      {dayAndTime(at)}
    </time>
  );
}
