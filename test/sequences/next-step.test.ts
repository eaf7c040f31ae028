import fc from 'fast-check';
import { definitionSchema, mistakesIn } from '../../src/campaigns/definition';
import { nextStep } from '../../src/campaigns/next-step';
import { ruleFitting } from '../../src/campaigns/replies';
import { stepsOf } from '../../src/campaigns/steps';
import { textTo } from '../../src/campaigns/text-words';
import { CALLER_ID } from '../support/phones';

const MINUTE = 60_000;
const define = (fields) => definitionSchema.parse({ name: 'Test', from: CALLER_ID, ...fields });
const BOTH = { text: 'Hi.', message: 'Hi.', replies: { yes: ['y'], no: ['n'] } };

const NOTHING = {
  live: false,
  placed: true,
  stopped: false,
  reason: null,
  answer: null,
  provisionalUntil: null,
};
const attemptAt = ({ step, channel, dueAt }, end) => ({
  ...{ ...NOTHING, cause: null, retryAt: null, step, channel },
  settledAt: new Date(Math.max(0, dueAt) + MINUTE),
  ...(typeof end === 'string' ? { outcome: end } : end),
});
const LANDLINE = { outcome: 'undelivered', cause: 'cannot_take_texts' };

/** Ends each attempt as told, and says which were made, as `channel number@minute`. */
function play(fields, ends, { numbers = 1, replies = [] } = {}) {
  const definition = define(fields);
  const steps = stepsOf(definition);
  const attempts = [];
  const made = [];
  for (;;) {
    const next = nextStep(steps, definition.until ?? 'reached', {
      attempts,
      numbers,
      replies: attempts[0] ? replies : [],
    });
    if (next.state === 'done') return [made.join(', '), next.outcome];
    made.push(`${next.channel} ${steps[next.step].number}@${Math.max(0, next.dueAt) / MINUTE}`);
    attempts.push(attemptAt(next, ends[attempts.length]));
  }
}

const THEN_CALL = { ...BOTH, sequence: ['text', { wait: '2h' }, 'call'], retry: { max_attempts: 1 } };
const TWO = { phone_column: ['mobile', 'home'] };
const UNREACHED = { message: 'Hi.', text_unreached: 'Hi.', retry: { max_attempts: 2 } };

test.each([
  ['a delivered text has reached them', THEN_CALL, ['delivered'], 'text 0@0', 'delivered'],
  ['a text with no receipt has not', THEN_CALL, ['sent', 'busy'], 'text 0@0, call 0@121', 'sent'],
  [
    'the wait after an undelivered text is skipped',
    THEN_CALL,
    [LANDLINE, 'voicemail'],
    'text 0@0, call 0@1',
    'voicemail',
  ],
  [
    'a text goes on only from a number that takes none',
    { text: 'Hi.', ...TWO },
    [LANDLINE, 'sent'],
    'text 0@0, text 1@1',
    'sent',
  ],
  [
    'and not from one that blocked it',
    { text: 'Hi.', ...TWO },
    [{ outcome: 'undelivered', cause: 'spam_block' }],
    'text 0@0',
    'undelivered',
  ],
  [
    'each number gets its retries',
    { message: 'Hi.', ...TWO, retry: { max_attempts: 2 } },
    ['busy', 'busy', 'busy', 'invalid_number'],
    'call 0@0, call 0@11, call 1@12, call 1@23',
    'busy',
  ],
  [
    'a voicemail is no answer, and a dead number is not rung again',
    {
      message: 'Hi.',
      keys: { 1: { record: 'yes' } },
      ...TWO,
      until: 'answer',
      repeat: { every: '30m', times: 3 },
    },
    ['invalid_number', 'voicemail', { outcome: 'delivered', answer: 'yes' }],
    'call 0@0, call 1@1, call 1@32',
    'delivered',
  ],
  [
    'the pause between rounds is never skipped',
    { text: 'Hi.', repeat: { every: '1h', times: 2 } },
    ['undelivered', 'undelivered'],
    'text 0@0, text 0@61',
    'undelivered',
  ],
  [
    'an opt-out ends every number',
    { ...THEN_CALL, ...TWO, until: 'answer' },
    ['delivered', 'opted_out'],
    'text 0@0, call 0@121',
    'opted_out',
  ],
  [
    'a fault of the account uses nobody up',
    { text: 'Hi.' },
    [{ outcome: 'undelivered', placed: false, cause: 'no_10dlc' }, 'delivered'],
    'text 0@0, text 0@1',
    'delivered',
  ],
  [
    "the text for the unreached keeps the call's outcome",
    UNREACHED,
    ['busy', 'busy', 'delivered'],
    'call 0@0, call 0@11, text 0@12',
    'busy',
  ],
  ['and is not for those who heard a part', UNREACHED, ['partial'], 'call 0@0', 'partial'],
  [
    'nor for a call that was hung up by hand',
    UNREACHED,
    [{ outcome: 'no_answer', stopped: true }],
    'call 0@0',
    'no_answer',
  ],
])('%s', (_name, fields, ends, made, outcome) =>
  expect(play(fields, ends, { numbers: 2 })).toEqual([made, outcome]),
);

test('only an answer that `until` lists ends the sequence', () => {
  const saying = (answer) =>
    play({ ...THEN_CALL, until: ['yes'] }, ['sent', 'busy'], {
      replies: [{ answer, optsOut: false, at: new Date(0) }],
    });
  expect([saying('yes')[0], saying('no')[0]]).toEqual(['text 0@0', 'text 0@0, call 0@121']);
});

describe('whatever the sequence, and whatever comes of it', () => {
  const { constantFrom: oneOf, integer, array, record } = fc;
  const anyPlan = record({
    sequence: array(oneOf('text', 'call', { wait: '1h' }), { maxLength: 4 }).map((moves) => [
      'text',
      ...moves,
      'call',
    ]),
    phone_column: oneOf(['a'], ['a', 'b'], ['a', 'b', 'c']),
    until: oneOf('reached', 'answer', ['yes']),
    repeat: record({ every: oneOf('30m'), times: integer({ min: 1, max: 3 }) }),
    retry: record({ max_attempts: integer({ min: 1, max: 3 }) }),
  });
  const anyTurn = record({
    call: oneOf(
      'busy',
      'busy',
      'no_answer',
      'machine',
      'voicemail',
      'invalid_number',
      { outcome: 'failed', placed: false },
      { outcome: 'delivered', answer: 'no' },
      { outcome: 'delivered', answer: 'yes' },
    ),
    text: oneOf('sent', 'unknown', 'delivered', LANDLINE, {
      outcome: 'undelivered',
      placed: false,
      cause: 'rate_limited',
    }),
    reply: fc.option(
      oneOf({ answer: 'yes' }, { answer: 'no' }, { answer: null }, { answer: null, optsOut: true }),
      { freq: 2 },
    ),
  });
  const anyStory = [
    anyPlan,
    array(anyTurn, { maxLength: 60, size: 'max' }),
    integer({ min: 1, max: 3 }),
  ] as const;
  const check = (property) => fc.assert(fc.property(...anyStory, property), { seed: 16, numRuns: 400 });

  function* live(plan, turns, numbers) {
    const steps = stepsOf(define({ ...BOTH, ...plan }));
    const dealings = { attempts: [], replies: [], numbers };
    for (const turn of turns) {
      const next = nextStep(steps, plan.until, dealings);
      yield { next, steps, dealings };
      if (next.state === 'done') return;
      const attempt = attemptAt(next, turn[next.channel]);
      dealings.attempts.push(attempt);
      if (turn.reply && next.channel === 'text' && attempt.placed)
        dealings.replies.push({ optsOut: false, ...turn.reply, at: new Date(+attempt.settledAt + 1) });
    }
  }

  test('no attempt goes past a cap, or to a number that the person lacks', () =>
    check((plan, turns, numbers) => {
      for (const { next, steps, dealings } of live(plan, turns, numbers)) {
        if (next.state !== 'later') continue;
        const made = dealings.attempts.filter(({ step, placed }) => step === next.step && placed).length;
        expect(made).toBeLessThan(next.channel === 'text' ? 1 : plan.retry.max_attempts);
        expect(steps[next.step].number).toBeLessThan(numbers);
        expect(steps[next.step].round).toBeLessThan(plan.repeat.times);
      }
    }));

  test('none follows an opt-out or the answer that ends it', () =>
    check((plan, turns, numbers) => {
      for (const { next, dealings } of live(plan, turns, numbers)) {
        const said = [...dealings.attempts, ...dealings.replies];
        const ends = ({ answer, optsOut }) =>
          optsOut || answer === 'yes' || (answer && !Array.isArray(plan.until));
        if (said.some(ends)) expect(next).toMatchObject({ state: 'done', concluded: true });
      }
    }));

  test('the order in which replies and reports come makes no difference', () =>
    check((plan, turns, numbers) => {
      for (const { next, steps, dealings } of live(plan, turns, numbers)) {
        const { attempts, replies } = dealings;
        expect(nextStep(steps, plan.until, { ...dealings, replies: replies.toReversed() })).toEqual(next);
        if (attempts.length === 0) continue;
        // With the last report still to come, nothing is begun, and nothing is ended that the report would not end.
        const unreported = attempts.with(-1, { ...attempts.at(-1), live: true });
        const early = nextStep(steps, plan.until, { ...dealings, attempts: unreported });
        expect(early.state).toBe('busy');
        if (early.concluded) expect(next.state).toBe('done');
      }
    }));
});

test.each([
  ['YES', 'confirmed'],
  [' Sí! ', 'confirmed'],
  ['yes please', 'confirmed'],
  ['Yes, thank you', 'confirmed'],
  ['👍🏽', 'confirmed'],
  ['2', 'rebook'],
  ['yes but not Monday', undefined],
  ['Liked “Reply YES”', undefined],
  ['', undefined],
])('the reply %j means %s', (text, answer) => {
  const replies = { confirmed: ['yes', 'si', '👍'], rebook: { match: [2] } };
  expect(ruleFitting(define({ text: 'Hi.', replies }), text)?.answer).toBe(answer);
});

test.each([
  [{ text: 'Hi.', replies: { off: ['Cancel'] } }, /"Cancel" reads as an opt-out/],
  [{ text: 'Hi.', replies: { a: ['sí'], b: ['SI'] } }, /"SI" already means a/],
  [{ text: 'Hi.', message: 'Hi.' }, /in order/],
  [{ text: 'Hi.', sequence: ['text', 'call'] }, /needs a `message`/],
  [{ text: 'Hi.', sequence: ['text', { wait: '1h' }] }, /between two steps/],
  [{ text: 'Hi.', until: 'answer' }, /needs `replies`/],
  [{ ...THEN_CALL, until: ['confirmed'] }, /not one of its answers: yes, no/],
])('%j is refused', (fields, message) =>
  expect(mistakesIn(define(fields))).toMatchObject([{ message: expect.stringMatching(message) }]),
);

test.each([
  ['Reply STOP to end.', undefined, ''],
  ['Txt "stop" to quit. STOP=end', undefined, ''],
  ['STOP USING TAP WATER.', undefined, '\nReply STOP to opt out.'],
  ['Meet at the bus stop.', undefined, '\nReply STOP to opt out.'],
  ['Hola.', 'es', '\nResponda STOP para darse de baja.'],
])('a first text of %j says how to stop, once', (text, language, added) =>
  expect(textTo({ definition: define({ text, language }), columns: [] }, text, [], { first: true })).toBe(
    text + added,
  ),
);
