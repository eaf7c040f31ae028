// The names that workflows and their callers share. Workflows import this file, so it imports nothing.

export const callWorkflowId = (callId: string): string => `call-${callId}`;
export const campaignWorkflowId = (installation: string, campaignId: string): string =>
  `campaign-${installation}-${campaignId}`;
export const inboxWorkflowId = (installation: string, tenantId: string): string =>
  `inbox-${installation}-${tenantId}`;
export const reconcileScheduleId = (installation: string): string => `reconcile-${installation}`;
export const taskQueueOf = (installation: string): string => `ringtrue-${installation}`;

/** To a call: its log has a new entry. */
export const NEWS_SIGNAL = 'news';
export interface News {
  /** The event id, or the name of a finding. */
  id: string;
  type: string;
}

/** To a workflow that may be asleep: something in Postgres changed. */
export const WAKE_SIGNAL = 'wake';
