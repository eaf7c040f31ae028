import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { Refusal } from './errors';
import { type Micros, parseUsd } from './money';
import { type Timing, timingAt } from './timing';

const url = (schemes: string): z.ZodURL =>
  z.url({
    protocol: new RegExp(`^(${schemes})$`),
    error: `must be a URL that starts with ${schemes.split('|').join(':// or ')}://`,
  });
const webUrl = url('https|http').transform((value) => value.replace(/\/+$/, ''));
const number = z.coerce.number('must be a number');
const positive = number.positive('must be above 0');
const whole = positive.int('must be a whole number');
const port = number.int('must be a port number').min(0).max(65535);
/** Given in dollars, held in micro-dollars. */
const usd = (fallback: string): z.ZodType<Micros, string | undefined> =>
  z
    .string()
    .default(fallback)
    .transform(parseUsd)
    .pipe(z.number('must be an amount of dollars, like 20.00').min(0));

const environment = z.object({
  TELNYX_API_KEY: z.string().optional(),
  TELNYX_PUBLIC_KEY: z.string().optional(),
  TELNYX_CONNECTION_ID: z.string().optional(),
  TELNYX_BASE_URL: webUrl
    .refine((value) => value.endsWith('/v2'), 'must end in /v2')
    .default('https://api.telnyx.com/v2'),

  RINGTRUE_PUBLIC_URL: webUrl.optional(),
  RINGTRUE_HOME: z
    .string()
    .default(join(homedir(), '.ringtrue'))
    .transform((path) => resolve(path)),
  RINGTRUE_URL: webUrl.optional(),
  RINGTRUE_API_KEY: z.string().optional(),
  RINGTRUE_RELAY_HOST: z.string().default('0.0.0.0'),
  RINGTRUE_RELAY_PORT: port.default(4100),
  RINGTRUE_API_HOST: z.string().default('127.0.0.1'),
  RINGTRUE_API_PORT: port.default(4101),
  RINGTRUE_HEALTH_PORT: port.optional(),
  RINGTRUE_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),

  RINGTRUE_MAX_CHANNELS: whole.default(5),
  RINGTRUE_DIALS_PER_SECOND: positive.default(20),
  RINGTRUE_TEXTS_PER_SECOND: positive.default(50),
  RINGTRUE_DAILY_CALLS_PER_NUMBER: whole.default(3),
  RINGTRUE_REPLIES_PER_SENDER: whole.default(5),
  RINGTRUE_RETENTION_DAYS: whole.default(30),

  RINGTRUE_ACTIVATION_USD: usd('20'),
  RINGTRUE_LOW_BALANCE_USD: usd('5'),
  RINGTRUE_MONTHLY_ALERT_USD: usd('1000'),
  RINGTRUE_ALLOW_PRIVATE_WEBHOOKS: z.stringbool('must be true or false').default(false),
  RINGTRUE_ALERT_URL: url('https|http').optional(),

  RINGTRUE_TIME_SCALE: number.min(1, 'must be 1 or more').default(1),
  RINGTRUE_VERDICT_SECS: positive.optional(),
  RINGTRUE_WATCH_SECS: positive.optional(),
  RINGTRUE_RECONCILE_SECS: number.min(5, 'must be 5 or more').optional(),

  DATABASE_URL: url('postgres|postgresql').optional(),
  REDIS_URL: url('redis|rediss').optional(),
  TEMPORAL_ADDRESS: z.string().optional(),
  RINGTRUE_TEMPORAL_UI_URL: webUrl.optional(),
});

export type Environment = Record<string, string | undefined>;
export type Settings = z.output<typeof environment> & {
  timing: Timing;
  /** The namespace, TLS and API key, as the variables that Temporal's own library reads. */
  temporalEnv: Record<string, string>;
};

export const SETTING_NAMES = Object.keys(environment.shape);

const TEMPORAL_OPTION = /^TEMPORAL_(NAMESPACE$|API_KEY$|TLS|GRPC_META_)/;

export function readSettings(env: Environment): Settings {
  const given = Object.entries(env).flatMap(([name, value]): [string, string][] =>
    value?.trim() ? [[name, value.trim()]] : [],
  );
  const parsed = environment.safeParse(Object.fromEntries(given));
  if (!parsed.success) {
    throw new Refusal(
      parsed.error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`).join('\n'),
    );
  }
  const values = parsed.data;
  if (values.RINGTRUE_TIME_SCALE !== 1 && isRealTelnyx(values)) {
    throw new Refusal(
      'RINGTRUE_TIME_SCALE shortens every deadline, and is only for a simulated carrier. Unset it.',
    );
  }
  const timing = timingAt(values.RINGTRUE_TIME_SCALE);
  if (values.RINGTRUE_VERDICT_SECS) timing.verdictMs = values.RINGTRUE_VERDICT_SECS * 1000;
  if (values.RINGTRUE_WATCH_SECS) timing.watchMs = values.RINGTRUE_WATCH_SECS * 1000;
  if (values.RINGTRUE_RECONCILE_SECS) timing.reconcileMs = values.RINGTRUE_RECONCILE_SECS * 1000;
  const temporalEnv = Object.fromEntries(given.filter(([name]) => TEMPORAL_OPTION.test(name)));
  return { ...values, timing, temporalEnv };
}

export function isRealTelnyx(settings: Pick<Settings, 'TELNYX_BASE_URL'>): boolean {
  return /(^|\.)telnyx\.(com|eu)$/.test(new URL(settings.TELNYX_BASE_URL).hostname);
}

/** A setting that only some roles need. */
export function required<Name extends keyof Settings>(
  settings: Settings,
  name: Name,
): NonNullable<Settings[Name]> {
  const value = settings[name];
  if (value === undefined) throw new Refusal(`${name} is not set. Set it in the environment or in .env.`);
  return value;
}
