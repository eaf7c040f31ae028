import { pauseItself } from '../campaigns/self-pause';
import type { Context } from '../context';
import { transaction } from '../platform/db';
import { isOutage } from '../platform/errors';

// One pass serves every tenant, so a bug that one campaign meets must not stop the passes.

class CampaignFault extends Error {
  constructor(
    readonly campaignId: string,
    cause: unknown,
  ) {
    super(`campaign ${campaignId} could not be scheduled`, { cause });
  }
}

export async function blaming<Result>(
  campaignId: string,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw isOutage(error) ? error : new CampaignFault(campaignId, error);
  }
}

/** Pauses the campaign that a pass failed on. Any other error is thrown again. */
export async function setAside({ db, log }: Context, err: unknown): Promise<void> {
  if (!(err instanceof CampaignFault)) throw err;
  log.error({ err }, 'a campaign is paused for a fault');
  await transaction(db, (tx) =>
    pauseItself(
      tx,
      err.campaignId,
      'fault',
      "Ringtrue met a fault of its own. Report it, with the worker's log",
    ),
  );
}
