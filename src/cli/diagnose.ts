import type { Examination } from '../api/routes/doctor';
import { failed, type Finding, skipped } from '../operations/doctor/findings';
import { errorMessage, Refusal } from '../platform/errors';
import { type Environment, readSettings, type Settings } from '../platform/settings';
import { apiClient } from './api-client';
import { announced, findEndpoint, simulatedHome } from './endpoint';
import { say } from './output';

/**
 * Checks the settings that are in force here. A running Ringtrue fills in what only it knows, such as its local
 * services, and answers for everything if Telnyx is not set up here.
 */
export async function diagnose(env: Environment): Promise<Finding[]> {
  const settings = settingsOrFindings(env);
  if (Array.isArray(settings)) return settings;

  const unreachable: Finding[] = [];
  const theirs = await askRunning(settings).catch((error: unknown) => {
    unreachable.push(
      failed(
        'Ringtrue',
        errorMessage(error),
        "Check that it is up, RINGTRUE_URL, and that the API key is the operator's.",
      ),
    );
  });
  if (theirs && !settings.TELNYX_API_KEY) {
    say('TELNYX_API_KEY is not set here, so the running Ringtrue has checked its own settings.');
    return theirs.findings;
  }
  const { examine } = await import('../operations/doctor/examine.js');
  const ours = await examine(settings, { installation: theirs?.installation, running: Boolean(theirs) });
  const filledIn = ours.flatMap((finding) => {
    const known =
      finding.result === 'skipped' && theirs?.findings.filter(({ check }) => check === finding.check);
    return known && known.length > 0 ? known : finding;
  });
  return [...unreachable, ...filledIn];
}

function settingsOrFindings(env: Environment): Settings | Finding[] {
  try {
    return readSettings(env);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return [
      ...error.message
        .split('\n')
        .map((line) => failed('Settings', line, 'Correct it in .env or in the environment.')),
      skipped('The rest', 'It depends on the settings.'),
    ];
  }
}

async function askRunning(settings: Settings): Promise<Examination | undefined> {
  const { RINGTRUE_URL: url, RINGTRUE_HOME: home, TELNYX_API_KEY: telnyxKey } = settings;
  // A simulation says nothing about a real account.
  const running = url ?? announced(home) ?? (!telnyxKey && announced(simulatedHome(home)));
  return running ? apiClient(findEndpoint(settings)).get('/doctor') : undefined;
}
