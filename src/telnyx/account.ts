import { readFailure } from './failures';
import type { Reader, Reading } from './records';
import { readTextSenders, type TextSender } from './text-account';

// How the account is set up. Nothing here changes it.

export interface Application {
  id: string;
  name: string;
  active: boolean;
  webhookVersion: string;
  webhookUrl: string | null;
  failoverUrl: string | null;
  sendsCosts: boolean;
  channelLimit: number | null;
  profileId: string | null;
}

export interface VoiceProfile {
  name: string;
  enabled: boolean;
  /** Two-letter country codes. */
  destinations: string[];
  channelLimit: number | null;
  /** In dollars; null when none is enforced. */
  dailySpendLimit: string | null;
}

export interface Balance {
  /** A decimal string: the balance and any credit. */
  available: string;
  currency: string;
  /** The carrier's clock less ours. */
  clockOffsetMs: number;
}

export interface OwnedNumber {
  phone: string;
  connectionId: string | null;
  messagingProfileId: string | null;
}

export interface Account {
  balance(): Promise<Reading<Balance>>;
  applications(): Promise<Reading<{ applications: Application[] }>>;
  voiceProfile(id: string): Promise<Reading<VoiceProfile>>;
  numbers(): Promise<Reading<{ numbers: OwnedNumber[] }>>;
  textSenders(phones: string[]): Promise<Reading<{ senders: TextSender[] }>>;
}

const WHOLE_PAGES = { 'page[size]': 250 };
/** A list of thousands takes many requests, which share this deadline. */
const LIST_MS = 60_000;

const reading =
  <Given extends unknown[], Value>(read: (...given: Given) => Promise<Value>) =>
  (...given: Given): Promise<Reading<Value>> =>
    read(...given).then((value) => ({ result: 'read' as const, ...value }), readFailure);

export function accountOf({ sdk, deadline }: Reader): Account {
  return {
    balance: reading(async () => {
      const { data: reply, response } = await sdk.balance.retrieve({ signal: deadline() }).withResponse();
      return {
        available: reply.data?.available_credit ?? '0',
        currency: reply.data?.currency ?? 'USD',
        clockOffsetMs: Date.parse(response.headers.get('date') ?? '') - Date.now() || 0,
      };
    }),

    applications: reading(async () => {
      const applications: Application[] = [];
      const signal = AbortSignal.timeout(LIST_MS);
      for await (const wire of sdk.callControlApplications.list(WHOLE_PAGES, { signal })) {
        applications.push({
          id: wire.id ?? '',
          name: wire.application_name ?? '',
          active: wire.active ?? true,
          webhookVersion: wire.webhook_api_version ?? '1',
          webhookUrl: wire.webhook_event_url || null,
          failoverUrl: wire.webhook_event_failover_url || null,
          sendsCosts: wire.call_cost_in_webhooks ?? false,
          channelLimit: wire.outbound?.channel_limit ?? null,
          profileId: wire.outbound?.outbound_voice_profile_id || null,
        });
      }
      return { applications };
    }),

    voiceProfile: reading(async (id: string) => {
      const { data } = await sdk.outboundVoiceProfiles.retrieve(id, { signal: deadline() });
      return {
        name: data?.name ?? id,
        enabled: data?.enabled ?? true,
        destinations: data?.whitelisted_destinations ?? [],
        channelLimit: data?.concurrent_call_limit ?? null,
        dailySpendLimit: (data?.daily_spend_limit_enabled && data.daily_spend_limit) || null,
      };
    }),

    numbers: reading(async () => {
      const numbers: OwnedNumber[] = [];
      for await (const wire of sdk.phoneNumbers.list(WHOLE_PAGES, { signal: AbortSignal.timeout(LIST_MS) })) {
        numbers.push({
          phone: wire.phone_number,
          connectionId: wire.connection_id || null,
          messagingProfileId: wire.messaging_profile_id || null,
        });
      }
      return { numbers };
    }),

    textSenders: reading(async (phones: string[]) => ({
      senders: await readTextSenders(sdk, phones, AbortSignal.timeout(LIST_MS)),
    })),
  };
}
