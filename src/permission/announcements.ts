import { notify } from '../notifications/notify';
import type { Db } from '../platform/db';
import { randomId } from '../platform/ids';

export interface NewOptOut {
  tenantId: string;
  phone: string;
  source: 'key' | 'text';
  at: Date;
  /** The call on which the key was pressed. */
  call?: { id: string; campaignId: string | null; reference: string | null } | undefined;
}

/** Only what people did themselves is news to a tenant. An operator's entries and imports are not. */
export async function announceOptOuts(db: Db, optOuts: NewOptOut[]): Promise<void> {
  for (const tenantId of new Set(optOuts.map((optOut) => optOut.tenantId))) {
    const own = optOuts.filter((optOut) => optOut.tenantId === tenantId);
    await notify(
      db,
      tenantId,
      own.map(({ phone, source, at, call }) => {
        const pressedOn = {
          call_id: call?.id ?? null,
          campaign_id: call?.campaignId ?? null,
          reference: call?.reference ?? null,
        };
        return {
          type: 'contact.opted_out',
          key: randomId(),
          data: { phone, source, opted_out_at: at.toISOString(), ...pressedOn },
        };
      }),
    );
  }
}
