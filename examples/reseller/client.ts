import { setTimeout as sleep } from 'node:timers/promises';
import createClient, { type Client } from 'openapi-fetch';
import type { components, paths } from './ringtrue.js';

export type Schemas = components['schemas'];
export type Ringtrue = Client<paths>;

/** A client that waits as long as it is told to when its API key is past its rate limit. */
export function connect(apiKey: string): Ringtrue {
  async function patientFetch(request: Request): Promise<Response> {
    const response = await fetch(request.clone());
    const waitSecs = Number(response.headers.get('retry-after'));
    return response.status === 429 && waitSecs > 0
      ? sleep(waitSecs * 1000).then(() => patientFetch(request))
      : response;
  }
  return createClient<paths>({
    baseUrl: process.env.RINGTRUE_URL,
    headers: { authorization: `Bearer ${apiKey}` },
    fetch: patientFetch,
  });
}

/** The reply of a request that has to succeed. */
export async function must<Reply>(
  request: Promise<{ data?: Reply; error?: Schemas['Problem'] }>,
): Promise<Reply> {
  const { data, error } = await request;
  if (data === undefined) throw new Error(`${error?.code}: ${error?.detail}`);
  return data;
}

/** Asks until the reply is the one wanted. */
export async function poll<Reply>(
  ask: () => Promise<Reply>,
  wanted: (reply: Reply) => unknown,
): Promise<Reply> {
  for (;;) {
    const reply = await ask();
    if (wanted(reply)) return reply;
    await sleep(250);
  }
}

/** Waits for the end of a request that was sent with `Prefer: respond-async`. */
export async function finish(api: Ringtrue, { id }: { id: string }): Promise<void> {
  const job = await poll(
    () => must(api.GET('/v1/jobs/{id}', { params: { path: { id } } })),
    ({ state }) => state !== 'running',
  );
  if (job.problem) throw new Error(job.problem.detail);
}
