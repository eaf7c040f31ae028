import type { World } from './world';

const WINDOW_SECS = 60;

export interface Allowance {
  allowed: boolean;
  headers: Record<string, string>;
}

/** Counts each operation's requests by the minute of the carrier's clock. A refusal has no `Retry-After`. */
export function rateLimiter({ behaviour, clock }: World): (operation: string) => Allowance {
  const windows = new Map<string, { endsAt: number; used: number }>();
  return (operation): Allowance => {
    const limit = behaviour.rateLimits[operation];
    if (limit === undefined) return { allowed: true, headers: {} };
    const [now, windowMs] = [Date.now(), clock.ms(WINDOW_SECS)];
    const endsAt = (Math.floor(now / windowMs) + 1) * windowMs;
    const last = windows.get(operation);
    const used = last?.endsAt === endsAt ? last.used + 1 : 1;
    windows.set(operation, { endsAt, used });
    return {
      allowed: used <= limit,
      headers: {
        'x-ratelimit-limit': `${limit}, ${limit};w=${WINDOW_SECS}`,
        'x-ratelimit-remaining': String(Math.max(0, limit - used)),
        'x-ratelimit-reset': String(Math.ceil((endsAt - now) / clock.ms(1))),
      },
    };
  };
}
