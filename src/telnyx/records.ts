import type Sdk from 'telnyx';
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

export type Reading<Value> = ({ result: 'read' } & Value) | Failure;

const PAGE_SIZE = 250;
const MAX_PAGES = 200;

/** Only an `end_time` proves an end: a ringing call may well be reported as not alive. */
export function readStatus(
  { sdk, deadline }: Reader,
  controlId: string,
): Promise<Reading<{ endedAt: Date | null }>> {
  return sdk.calls
    .retrieveStatus(controlId, { signal: deadline() })
    .then((reply) => ({ result: 'read' as const, endedAt: Date.parse(reply.data?.end_time ?? '') }))
    .then(
      (status) => ({ ...status, endedAt: status.endedAt > 0 ? new Date(status.endedAt) : null }),
      readFailure,
    );
}

export interface ActiveLeg extends LegIds {
  controlId: string;
  /** Undefined for a call that is not this installation's. */
  mark: Mark | undefined;
  durationSecs: number;
}

export async function listActiveLegs(reader: Reader): Promise<Reading<{ legs: ActiveLeg[] }>> {
  const legs: ActiveLeg[] = [];
  let cursor: string | undefined;
  try {
    // Paged by hand: the SDK pages this list by number, and would ask for page 2 for ever.
    for (let pages = 0; pages < MAX_PAGES; pages++) {
      const query = { 'page[limit]': PAGE_SIZE, 'page[after]': cursor };
      const page = await reader.sdk.connections.listActiveCalls(
        reader.connectionId,
        {},
        { query, signal: reader.deadline() },
      );
      for (const row of page.data) {
        const mark = decodeMark(row.client_state, reader.installation);
        legs.push({
          ...readLegIds(row),
          controlId: row.call_control_id,
          mark,
          durationSecs: row.call_duration,
        });
      }
      cursor = (page.meta as { cursors?: { after?: string | null } }).cursors?.after ?? undefined;
      if (!cursor) return { result: 'read', legs };
    }
    return { result: 'unsure', error: 'the list of active calls has no end' };
  } catch (error) {
    return readFailure(error);
  }
}

export interface DeliveryFilter {
  containing?: string;
  onlyFailed?: boolean;
  startedFrom?: Date;
  startedUntil?: Date;
}

export interface DeliveryPage {
  events: CarrierEvent[];
  more: boolean;
}

/** One page of the carrier's webhook delivery log, which holds the original events. */
export async function readDeliveries(
  reader: Reader,
  filter: DeliveryFilter,
  page = 1,
  size = PAGE_SIZE,
): Promise<Reading<DeliveryPage>> {
  const query: Sdk.WebhookDeliveryListParams = {
    'page[number]': page,
    'page[size]': size,
    filter: {
      webhook: { contains: filter.containing },
      status: { eq: filter.onlyFailed ? 'failed' : undefined },
      started_at: { gte: filter.startedFrom?.toISOString(), lte: filter.startedUntil?.toISOString() },
    },
  };
  return reader.sdk.webhookDeliveries.list(query, { signal: reader.deadline() }).then(
    ({ data, meta }) => ({
      result: 'read',
      events: data.flatMap((delivery) => eventOf(delivery.webhook, reader)),
      more: page < meta.total_pages,
    }),
    readFailure,
  );
}

/** The log covers the whole account, with other applications and their webhook versions. Those are left out. */
function eventOf(
  webhook: Sdk.WebhookDelivery['webhook'],
  { installation, connectionId }: Reader,
): CarrierEvent[] {
  if ((webhook?.payload?.connection_id ?? connectionId) !== connectionId) return [];
  try {
    return [readEvent(Buffer.from(JSON.stringify({ data: webhook })), installation)];
  } catch (error) {
    if (error instanceof MalformedEvent) return [];
    throw error;
  }
}
