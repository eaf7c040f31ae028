import { createInterface } from 'node:readline';
import { makesCalls } from '../campaigns/sequence-mistakes';
import { mapPrompts } from '../conversation/call-definition';
import { factsOf } from '../conversation/facts';
import { nodesAt } from '../conversation/hearing';
import type { CallLog } from '../conversation/log';
import { nextMove } from '../conversation/next-move';
import { localAudioOf } from '../conversation/prompts';
import { type Result, resultOf } from '../conversation/result';
import type { Script } from '../conversation/script';
import { scriptFor } from '../conversation/scripting';
import { Refusal } from '../platform/errors';
import { timingAt } from '../platform/timing';
import type { CallHappening } from '../telnyx/call-events';
import type { LegName } from '../telnyx/client-state';
import type { Action, Speech } from '../telnyx/commands';
import { readCampaignFile } from './campaign-file';
import { valuesOfRow } from './first-row';
import { plain, print, say, table } from './output';

// One call in the terminal. The product's own interpreter makes every move, and the keyboard stands in for Telnyx.

/** Gives what was typed, or undefined for a hangup. */
type Keypad = () => Promise<string | undefined>;

const timing = timingAt(1);
const FREE = { perMinute: 0, firstSecs: 1, nextSecs: 1, perCall: 0, perTransfer: 0, perSms: 0 };
const HANGUP: CallHappening = { kind: 'hangup', cause: 'normal', byCallee: true, detail: '' };
const SPEECH_ENDED: CallHappening = { kind: 'speech_ended', end: 'completed' };

export async function tryCall(path: string, { line }: { line?: number }): Promise<void> {
  const file = readCampaignFile(path);
  if (!makesCalls(file.definition))
    throw new Refusal('This campaign only texts. To see its texts, run "campaign start --dry-run".');
  // Nothing is uploaded, so a local file is checked as if it were at an address.
  const definition = mapPrompts(file.definition, (said) =>
    localAudioOf(said) && typeof said === 'object'
      ? { audio: `http://${localAudioOf(said)}`, secs: said.secs }
      : said,
  );
  const values = await valuesOfRow({ ...file, definition }, { line });
  const script = scriptFor(
    { ...file.definition, detection: 'none' },
    Object.keys(values),
    Object.values(values),
    timing,
  );
  say('Type the keys to press, and Enter. Enter alone is silence, and q hangs up.\n');
  const input = createInterface({ input: process.stdin });
  const lines = input[Symbol.asyncIterator]();
  async function keypad(): ReturnType<Keypad> {
    for (;;) {
      process.stdout.write('> ');
      const typed = ((await lines.next()).value as string | undefined)?.replace(/\s/g, '') ?? 'q';
      if (!process.stdin.isTTY) print(plain(typed));
      if (/^[\d*#]*$|^q$/i.test(typed)) return /q/i.test(typed) ? undefined : typed;
      say('A phone has only 0 to 9, * and #.');
    }
  }
  print(describeResult(await play(script, keypad).finally(() => input.close())));
}

async function play(script: Script, keypad: Keypad): Promise<Result> {
  const log: CallLog = { controlId: 'terminal', events: [], commands: [], findings: [] };
  let now = 0;
  function record(step: string, happenings: CallHappening[], leg: LegName = 'main'): void {
    if (leg === 'main')
      log.commands.push({
        step,
        sends: 1,
        firstSentAt: ++now,
        lastSentAt: now,
        result: 'accepted',
        error: null,
      });
    for (const happening of happenings)
      log.events.push({ ...happening, id: String(++now), leg, step, at: now, seenAt: now });
  }
  record('dial', [{ kind: 'answered' }]);
  for (;;) {
    const facts = factsOf(log);
    const move = nextMove({ facts, script, callerId: '', timing, now });
    if (move.do !== 'send') return resultOf(facts, script, { main: FREE, transfers: {} });
    const { step, action } = move;
    record(step, await happeningsOf(script, step, action, keypad));
    if (action.do === 'transfer') record(step, [{ kind: 'answered' }, HANGUP], 'transfer');
  }
}

const shown = (speech: Speech): string =>
  plain(
    'text' in speech ? speech.text : `(plays ${'audioUrl' in speech ? speech.audioUrl : speech.mediaName})`,
  );

async function happeningsOf(
  script: Script,
  step: string,
  action: Action,
  keypad: Keypad,
): Promise<CallHappening[]> {
  if ('speech' in action) print(shown(action.speech));
  if (action.do === 'record') print(`(beep: records for up to ${action.secs} s, or until a key is pressed)`);
  if (action.do === 'transfer') print(`(transfers to ${action.to})`);
  if (action.do === 'say') return [SPEECH_ENDED];
  if (action.do === 'hangup') return [HANGUP];
  if (action.do !== 'ask' && action.do !== 'listen') return [];

  const typed = await keypad();
  if (typed === undefined) return [SPEECH_ENDED, HANGUP];
  const digits = typed.replace(/#.*/, '').slice(0, (action.do === 'ask' && action.length?.max) || 1);
  const [node] = nodesAt(script, step);
  const matched = node?.do === 'check' && digits ? digits === node.expect : undefined;
  return [SPEECH_ENDED, { kind: 'gather_ended', digits, matched, timedOut: typed === '' }];
}

function describeResult({ outcome, reason, key, answer, answers }: Result): string {
  const given = answers.map(({ question, value, spoken }) => [question, spoken ? '(a recording)' : value]);
  return [
    `\nOutcome: ${[outcome, reason].filter(Boolean).join('. ')}`,
    ...(given.length > 0
      ? [table(['question', 'answer'], given)]
      : key
        ? [`Answer:  ${plain(answer ?? key)}`]
        : []),
  ].join('\n');
}
