import type Sdk from 'telnyx';
import { APIError } from 'telnyx';
import { decodeMark, type Mark } from './client-state';
import { type CarrierEvent, type LegIds, MalformedEvent, readEvent, readLegIds } from './events';
import { type Failure, readFailure } from './failures';

// Reading what the carrier knows. Each function gives a whole answer or a failure, never part of one.

export interface Reader {
  sdk: Sdk;
  installation: string;
  connectionId: string;
  webhookUrl: string | undefined;
  deadline(): AbortSignal;
}

/** What Telnyx's headers say is left of an endpoint's rate limit, and when that is renewed. */
export interface RateLimit {
  remaining?: number | undefined;
  resetSecs?: number | undefined;
}

export type Reading<Value> = (({ result: 'read' } & Value) | Failure) & { limit?: RateLimit };

const PAGE_SIZE = 250;
const MAX_PAGES = 200;

function limitOf(headers: Headers | undefined): RateLimit {
  const count = (name: string): number | undefined => {
    const value = parseFloat(headers?.get(name) ?? '');
    return value >= 0 ? value : undefined;
  };
  return {
    remaining: count('x-ratelimit-remaining'),
    resetSecs: count('x-ratelimit-reset') ?? count('retry-after'),
  };
}

export async function read<Data, Value>(
  request: { withResponse(): Promise<{ data: Data; response: Response }> },
  valueOf: (data: Data) => Value,
): Promise<Reading<Value>> {
  try {
    const { data, response } = await request.withResponse();
    return { result: 'read', ...valueOf(data), limit: limitOf(response.headers) };
  } catch (error) {
    return { ...readFailure(error), limit: limitOf(error instanceof APIError ? error.headers : undefined) };
  }
}

/** Only an `end_time` proves an end: a ringing call may well be reported as not alive. */
export function readStatus(
  { sdk, deadline }: Reader,
  controlId: string,
): Promise<Reading<{ endedAt: Date | null }>> {
  return read(sdk.calls.retrieveStatus(controlId, { signal: deadline() }), ({ data }) => {
    const endedAt = Date.parse(data?.end_time ?? '');
    return { endedAt: endedAt > 0 ? new Date(endedAt) : null };
  });
}

export interface ActiveLeg extends LegIds {
  controlId: string;
  /** Undefined for a call that is not this installation's. */
  mark: Mark | undefined;
  durationSecs: number;
}

export async function listActiveLegs(reader: Reader): Promise<Reading<{ legs: ActiveLeg[] }>> {
  const { sdk, connectionId, installation, deadline } = reader;
  const legs: ActiveLeg[] = [];
  let cursor: string | undefined;
  // Paged by hand: the SDK pages this list by number, and would ask for page 2 for ever.
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const query = { 'page[limit]': PAGE_SIZE, 'page[after]': cursor };
    const page = await read(
      sdk.connections.listActiveCalls(connectionId, {}, { query, signal: deadline() }),
      ({ data, meta }) => ({
        legs: data.map((row) => ({
          ...readLegIds(row),
          controlId: row.call_control_id,
          mark: decodeMark(row.client_state, installation),
          durationSecs: row.call_duration,
        })),
        after: (meta as { cursors?: { after?: string | null } }).cursors?.after ?? undefined,
      }),
    );
    if (page.result !== 'read') return page;
    legs.push(...page.legs);
    cursor = page.after;
    if (!cursor) return { ...page, legs };
  }
  return { result: 'unsure', error: 'the list of active calls has no end' };
}

export interface DeliveryFilter {
  containing?: string;
  onlyFailed?: boolean;
  onlyDelivered?: boolean;
  startedFrom?: Date;
  startedUntil?: Date;
}

export interface Delivery {
  event: CarrierEvent;
  /** Where Telnyx tried to deliver it, if the log says. */
  urls: string[];
}

export interface DeliveryPage {
  deliveries: Delivery[];
  /** How many pages the filter fills. */
  pages: number;
}

/** One page of the carrier's webhook delivery log, which holds the original events. */
export function readDeliveries(
  reader: Reader,
  filter: DeliveryFilter,
  page = 1,
): Promise<Reading<DeliveryPage>> {
  const query: Sdk.WebhookDeliveryListParams = {
    'page[number]': page,
    'page[size]': PAGE_SIZE,
    filter: {
      webhook: { contains: filter.containing },
      status: { eq: filter.onlyFailed ? 'failed' : filter.onlyDelivered ? 'delivered' : undefined },
      started_at: { gte: filter.startedFrom?.toISOString(), lte: filter.startedUntil?.toISOString() },
    },
  };
  return read(reader.sdk.webhookDeliveries.list(query, { signal: reader.deadline() }), ({ data, meta }) => ({
    deliveries: data.flatMap((delivery) => deliveryOf(delivery, reader)),
    pages: meta.total_pages,
  }));
}

/** The log covers the whole account. Other connections' calls and other webhook versions are left out here. */
function deliveryOf(
  { webhook, attempts }: Sdk.WebhookDelivery,
  { installation, connectionId }: Reader,
): Delivery[] {
  if ((webhook?.payload?.connection_id ?? connectionId) !== connectionId) return [];
  const urls = attempts?.flatMap(({ http }) => http?.request?.url ?? []) ?? [];
  try {
    const body = Buffer.from(JSON.stringify({ data: webhook, meta: { delivered_to: urls[0] } }));
    return [{ event: readEvent(body, installation, urls[0]), urls }];
  } catch (error) {
    if (error instanceof MalformedEvent) return [];
    throw error;
  }
}
