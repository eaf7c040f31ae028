import type { Problem } from '../../api/problems';
import { currentKey, signOut } from './session';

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
  const headers = { ...init.headers, Authorization: `Bearer ${encodeURIComponent(key ?? '')}` };
  const response = await fetch(`/v1${path}`, { ...init, headers }).catch(() => {
    throw new ApiError('Ringtrue does not answer. Check that it is running.');
  });
  if (response.ok) return response;
  if (response.status === 401 && key === currentKey()) signOut({ refused: true });
  // A proxy in between answers its own errors with a page.
  const isProblem = response.headers.get('Content-Type')?.includes('json');
  const { detail, errors } = (isProblem ? await response.json() : {}) as Partial<Problem>;
  throw new ApiError(detail || `The server answered ${response.status}.`, response.status, errors);
}

export async function get<Reply>(path: string): Promise<Reply> {
  return (await request(path, { signal: AbortSignal.timeout(READ_TIMEOUT_MS) })).json();
}

export async function send<Reply>(method: string, path: string, body: object = {}): Promise<Reply> {
  const isFile = body instanceof Blob;
  const response = await request(path, {
    method,
    body: isFile ? body : JSON.stringify(body),
    headers: { 'Content-Type': isFile ? 'application/octet-stream' : 'application/json' },
  });
  return response.json();
}

/** A plain link cannot carry the key, so the file is fetched and then handed to the browser. */
export async function download(path: string, fileName: string): Promise<void> {
  const csv = await (await request(path)).blob();
  const href = URL.createObjectURL(new Blob([BYTE_ORDER_MARK, csv], { type: csv.type }));
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}
