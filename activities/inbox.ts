import type { Context } from '../src/context';
import { handleBatch } from '../src/scheduler/texts/inbox';

export interface InboxActivities {
  handleTexts(tenantId: string): Promise<'more' | 'done'>;
}

export function inboxActivities(context: Context): InboxActivities {
  return { handleTexts: (tenantId) => handleBatch(context, tenantId) };
}
