import type Telnyx from 'telnyx';

/** The rules of one gather, with Telnyx's defaults. */
export interface Gather {
  id: string | undefined;
  validDigits: string;
  least: number;
  most: number;
  terminator: string;
  timeoutSecs: number;
  betweenKeysSecs: number;
  tries: number;
}

export function gatherFrom(
  body: Telnyx.Calls.ActionGatherParams & Pick<Telnyx.Calls.ActionGatherUsingSpeakParams, 'maximum_tries'>,
): Gather {
  return {
    id: body.gather_id,
    validDigits: body.valid_digits ?? '0123456789#*',
    least: body.minimum_digits ?? 1,
    most: body.maximum_digits ?? 128,
    terminator: body.terminating_digit ?? '#',
    timeoutSecs: (body.timeout_millis ?? 60_000) / 1000,
    betweenKeysSecs: (body.inter_digit_timeout_millis ?? 5000) / 1000,
    tries: body.maximum_tries ?? 3,
  };
}

const allValid = ({ validDigits }: Gather, digits: string): boolean =>
  [...digits].every((digit) => validDigits.includes(digit));

export const isValid = (gather: Gather, digits: string): boolean =>
  digits.length >= gather.least && allValid(gather, digits);

/** Whether these digits end the entry, for good or ill. */
export const isFinished = (gather: Gather, digits: string): boolean =>
  digits.length >= gather.most || !allValid(gather, digits);

/** The keys of the shortest valid answer that a number in [0, 1) picks. */
export function answerPicked({ validDigits, terminator, least, most }: Gather, pick: number): string {
  const choices = validDigits.replace(terminator, '');
  const digitAt = (place: number): string =>
    choices.charAt(Math.floor(((pick * choices.length ** place) % 1) * choices.length));
  return (
    Array.from({ length: least }, (_none, place) => digitAt(place)).join('') +
    (least < most ? terminator : '')
  );
}
