import type Telnyx from 'telnyx';
import { ApiError } from './errors';
import type { Exchange } from './exchange';
import type { Leg } from './leg';
import type { Delivery } from './webhooks';
import type { World } from './world';

export type Query = Record<string, string | undefined>;

const STATUS_KEPT_SECS = 600;
const MAX_PAGE = 250;

const iso = (ms: number): string => new Date(ms).toISOString();
const pageSize = (given: string | undefined): number => Math.min(MAX_PAGE, Number(given) || 20);

function durationOf({ record, world }: Leg): number {
  const from = world.behaviour.quirks.durationIncludesRinging ? record.startedAt : record.answeredAt;
  return from === null ? 0 : Math.floor(((record.endedAt ?? Date.now()) - from) / 1000);
}

export function callStatus(
  { clock, behaviour: { quirks } }: World,
  exchange: Exchange,
  controlId: string,
): Telnyx.CallRetrieveStatusResponse {
  const leg = exchange.legs.get(controlId);
  if (!leg || Date.now() - (leg.record.endedAt ?? Infinity) > clock.ms(STATUS_KEPT_SECS)) {
    throw new ApiError(
      quirks.forgottenCallStatus,
      quirks.forgottenCallStatus === 404 ? '10005' : '90015',
      'Invalid Call Control ID',
    );
  }
  const { startedAt, answeredAt, endedAt } = leg.record;
  return {
    data: {
      record_type: 'call',
      ...leg.ids,
      is_alive: !leg.ended && (answeredAt !== null || quirks.ringingIsAlive),
      call_duration: durationOf(leg),
      client_state: leg.clientState ?? undefined,
      start_time: iso(startedAt),
      end_time: endedAt === null ? undefined : iso(endedAt),
    },
  };
}

export function activeCalls(
  { clock, behaviour: { quirks } }: World,
  exchange: Exchange,
  query: Query,
): object {
  const cursorOf = ({ record }: Leg): string => `${record.startedAt}-${record.controlId}`;
  const after = Buffer.from(query['page[after]'] ?? '', 'base64url').toString();
  const shownBy = Date.now() - clock.ms(quirks.listLagSecs);
  const legs = [...exchange.listed]
    .filter(
      (leg) =>
        ((quirks.ringingIsListed ? leg.record.startedAt : leg.record.answeredAt) ?? Infinity) <= shownBy &&
        cursorOf(leg) > after,
    )
    .sort((a, b) => (cursorOf(a) < cursorOf(b) ? -1 : 1));
  const page = legs.slice(0, pageSize(query['page[limit]']));
  const last = legs.length > page.length ? page.at(-1) : undefined;
  const data = page.map((leg): Telnyx.ConnectionListActiveCallsResponse => ({
    record_type: 'call',
    ...leg.ids,
    client_state: leg.clientState ?? '',
    call_duration: durationOf(leg),
  }));
  return { data, meta: { cursors: { after: last && Buffer.from(cursorOf(last)).toString('base64url') } } };
}

/** Newest first, paged by number. */
export function deliveries({ clock, behaviour }: World, log: Delivery[], query: Query): object {
  const bound = (name: string, fallback: number): number =>
    Date.parse(query[`filter[started_at][${name}]`] ?? '') || fallback;
  const [from, until] = [bound('gte', 0), bound('lte', Infinity)];
  const shownBy = Date.now() - clock.ms(behaviour.quirks.deliveryLogLagSecs);
  const [status, types, text] = [
    query['filter[status][eq]'],
    query['filter[event_type]']?.split(','),
    query['filter[webhook][contains]'],
  ];
  const found = log
    .filter(
      (delivery) =>
        delivery.finishedAt <= shownBy &&
        delivery.startedAt >= from &&
        delivery.startedAt <= until &&
        (!status || delivery.status === status) &&
        (!types || types.includes(delivery.event.event_type)) &&
        (!text || (delivery.text ??= JSON.stringify(delivery.event)).includes(text)),
    )
    .sort((a, b) => b.startedAt - a.startedAt);
  const [number, size] = [Number(query['page[number]']) || 1, pageSize(query['page[size]'])];
  return {
    data: found.slice((number - 1) * size, number * size).map(showDelivery),
    meta: {
      page_number: number,
      page_size: size,
      total_pages: Math.ceil(found.length / size),
      total_results: found.length,
    },
  };
}

function showDelivery({
  id,
  event,
  url,
  status,
  startedAt,
  finishedAt,
  attempts,
}: Delivery): Telnyx.WebhookDelivery {
  const times = { started_at: iso(startedAt), finished_at: iso(finishedAt) };
  const tries = Array.from({ length: attempts }, (_none, index): Telnyx.Attempt => ({
    ...times,
    http: { request: { url } },
    status: index === attempts - 1 ? status : 'failed',
  }));
  return { id, record_type: 'webhook_delivery', status, ...times, attempts: tries, webhook: event };
}
