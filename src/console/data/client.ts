import type { Problem } from '../../api/problems';
import type { JobReport } from '../../api/routes/jobs';
import { authorization, currentKey, signOut } from './session';

const READ_TIMEOUT_MS = 15_000;
/** Without it, Excel reads a CSV file in the machine's own code page. */
const BYTE_ORDER_MARK = '\uFEFF';

export class ApiError extends Error {
  /** The status is 0 when there was no answer. */
  constructor(
    message: string,
    readonly status = 0,
    /** What is wrong with which field. */
    readonly objections: NonNullable<Problem['errors']> = [],
  ) {
    super(message);
  }
}

/** Asking again would get the same answer. */
export const isRefusal = (error: Error | null): boolean =>
  error instanceof ApiError && error.status >= 400 && error.status < 500;

export type Query = Record<string, string | number | boolean | null | undefined>;

/** A path with those of the parameters that have a value. */
export function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const key = currentKey();
  const headers = { ...init.headers, ...authorization(key) };
  const response = await fetch(`/v1${path}`, { ...init, headers }).catch(() => {
    throw new ApiError('Ringtrue does not answer. Check that it is running.');
  });
  if (response.ok) return response;
  if (response.status === 401 && key === currentKey()) signOut({ refused: true });
  // A proxy in between answers its own errors with a page.
  const isProblem = response.headers.get('Content-Type')?.includes('json');
  const { detail, errors } = (isProblem ? await response.json() : {}) as Partial<Problem>;
  throw failureOf(detail || `The server answered ${response.status}.`, response.status, errors);
}

/** How the server names a choice to programs and to the CLI: "with `sheet` (or --sheet)". */
const CHOICE = / (?:with )?`(\w+)` \(or --[\w-]+\)| \(`(\w+)`, or --[\w-]+\)/;

/** In the console such a choice is a field, and the failure belongs there. */
function failureOf(detail: string, status: number, objections?: Problem['errors']): ApiError {
  const [named, first, second] = CHOICE.exec(detail) ?? [];
  const field = first ?? second;
  if (!named || !field || objections) return new ApiError(detail, status, objections);
  const message = detail.replace(named, named.startsWith(' `') ? ` the ${field.replaceAll('_', ' ')}` : '');
  return new ApiError(message, status, [{ field, message }]);
}

export async function get<Reply>(path: string, timeoutMs = READ_TIMEOUT_MS): Promise<Reply> {
  return (await request(path, { signal: AbortSignal.timeout(timeoutMs) })).json();
}

export async function send<Reply>(method: string, path: string, body: object = {}, headers = {}): Promise<Reply> {
  const isFile = body instanceof Blob;
  const response = await request(path, {
    method,
    body: isFile ? body : JSON.stringify(body),
    headers: { ...headers, 'Content-Type': isFile ? 'application/octet-stream' : 'application/json' },
  });
  return response.json();
}

/** The Idempotency-Key of each request whose reply has not come. */
const unanswered = new Map<string, string>();

/** For what must not happen twice. Sent again after a lost reply, it is answered as the first time. */
export async function sendOnce<Reply>(path: string, body: object): Promise<Reply> {
  const asked = JSON.stringify([currentKey(), path, body]);
  const key = unanswered.get(asked) ?? crypto.getRandomValues(new Uint32Array(4)).join('-');
  unanswered.set(asked, key);
  const reply = await send<Reply>('POST', path, body, { 'Idempotency-Key': key });
  unanswered.delete(asked);
  return reply;
}

const JOB_POLL_MS = 300;

/** For work that may outlast a request. It is carried out as a job, and this waits for its end. */
export async function sendLong<Reply>(method: string, path: string, body: object = {}): Promise<Reply> {
  let job = await send<JobReport>(method, path, body, { Prefer: 'respond-async' });
  while (!job.ended_at) {
    await pause(JOB_POLL_MS);
    job = await get<JobReport>(`/jobs/${job.id}`);
  }
  if (job.problem) throw failureOf(job.problem.detail, job.problem.status, job.problem.errors);
  return job.result as Reply;
}

export const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

export const getFile = async (path: string): Promise<Blob> => (await request(path)).blob();

/** A plain link cannot carry the key, so the file is fetched and then handed to the browser. */
export async function download(path: string, fileName: string): Promise<void> {
  const file = await getFile(path);
  const marked = file.type.startsWith('text/csv') ? new Blob([BYTE_ORDER_MARK, file], { type: file.type }) : file;
  saveFile(marked, fileName);
}

export function saveFile(file: Blob, fileName: string): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}
