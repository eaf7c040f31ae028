import { type IncomingMessage, request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { pipeline, Readable } from 'node:stream';
import { json, text } from 'node:stream/consumers';
import type { Page } from '../api/paging';
import type { JobReport } from '../api/routes/jobs';
import { errorMessage, Refusal } from '../platform/errors';
import { pause } from '../platform/loop';
import { type Endpoint, findEndpoint } from './endpoint';

export type Query = Record<string, string | number | boolean | undefined>;

export interface ApiClient {
  get<Reply>(path: string, query?: Query): Promise<Reply>;
  /** The body is JSON, or a stream for a route that takes a file. */
  send<Reply>(
    method: 'POST' | 'PUT' | 'PATCH' | 'DELETE',
    path: string,
    body?: object,
    query?: Query,
  ): Promise<Reply>;
  /** Has a long request carried out as a job. */
  begin(method: string, path: string, body?: object, query?: Query): Promise<JobReport>;
  /** Follows a list's pages, up to `most` items. */
  list<Item>(path: string, query?: Query, most?: number): Promise<Item[]>;
  download(path: string, query?: Query): Promise<Readable>;
}

/** The client of the Ringtrue that the settings point at. */
export async function connect(): Promise<ApiClient> {
  const { readSettings } = await import('../platform/settings.js');
  return apiClient(findEndpoint(readSettings(process.env)));
}

export function apiClient({ url, key }: Endpoint): ApiClient {
  async function open(
    method: string,
    path: string,
    query: Query = {},
    body?: object,
    moreHeaders: Record<string, string> = {},
  ): Promise<IncomingMessage> {
    const target = new URL(`${url}/v1${path}`);
    for (const [name, value] of Object.entries(query))
      if (value !== undefined) target.searchParams.set(name, String(value));
    const headers = {
      ...moreHeaders,
      authorization: `Bearer ${key}`,
      'content-type': body instanceof Readable ? 'application/octet-stream' : 'application/json',
    };
    const reply = await new Promise<IncomingMessage>((resolve, reject) => {
      const request = (target.protocol === 'https:' ? httpsRequest : httpRequest)(
        target,
        { method, headers },
        resolve,
      );
      request.on('error', (error) =>
        reject(new Refusal(`Cannot reach Ringtrue at ${url}: ${errorMessage(error)}.`, 'unavailable')),
      );
      // A file may be refused before all of it has been sent.
      request.on('response', (early) => early.on('end', () => request.writableEnded || request.destroy()));
      if (body instanceof Readable) pipeline(body.on('error', reject), request, () => undefined);
      else request.end(body && JSON.stringify(body));
    });
    const status = reply.statusCode ?? 500;
    if (status < 300) return reply;
    const isProblem = reply.headers['content-type']?.includes('problem+json');
    const answer = await text(reply);
    const waitSecs = Number(reply.headers['retry-after']);
    // A file cannot be read a second time.
    if (status === 429 && waitSecs > 0 && !(body instanceof Readable))
      return pause(waitSecs * 1000).then(() => open(method, path, query, body, moreHeaders));
    throw new Refusal(
      isProblem ? (JSON.parse(answer) as { detail: string }).detail : `${url} answered ${status}.`,
      status >= 500 ? 'unavailable' : 'invalid',
    );
  }

  const get = async <Reply>(path: string, query?: Query): Promise<Reply> =>
    json(await open('GET', path, query)) as Reply;
  return {
    get,
    send: async (method, path, body, query) => json(await open(method, path, query, body)) as never,
    begin: async (method, path, body, query) =>
      json(await open(method, path, query, body, { prefer: 'respond-async' })) as never,
    download: (path, query) => open('GET', path, query),
    async list<Item>(path: string, query: Query = {}, most = Infinity) {
      const items: Item[] = [];
      let cursor: string | undefined;
      do {
        const page = await get<Page<Item>>(path, {
          ...query,
          cursor,
          limit: Math.min(1000, most - items.length),
        });
        items.push(...page.data);
        cursor = page.next_cursor ?? undefined;
      } while (cursor && items.length < most);
      return items;
    },
  };
}
