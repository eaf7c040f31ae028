import { setFlagsFromString } from 'node:v8';
import express from 'express';
import { startWorker } from '../../worker';
import { createApi } from '../api/api';
import { serveHealth } from '../api/health';
import type { Context } from '../context';
import { startIntake } from '../events/intake';
import { startTogether } from '../platform/cleanup';
import { Refusal } from '../platform/errors';
import { listen } from '../platform/http';
import { createLog } from '../platform/log';
import type { Stoppable } from '../platform/loop';
import type { Role } from '../platform/sessions';
import { required, type Settings } from '../platform/settings';
import { lazyConnection } from '../platform/temporal';
import { createRelay } from '../relay/relay';
import { readPublicKey } from '../telnyx/signature';
import { BACKGROUND } from './background';
import { openContexts } from './open-context';
import { connectWorker } from './worker-connection';
import { storeAlertLevels } from '../ledger/alert-levels';

export type { Role };
export const ALL_ROLES: Role[] = ['relay', 'api', 'worker'];

export interface Running extends Stoppable {
  /** The worker's, if this process has one. */
  context: Context;
  relayUrl?: string;
  apiUrl?: string;
}

/** Fails on a missing, malformed or stray setting, before anything slow has been started. */
export function checkCarrierSettings(settings: Settings, roles: Role[]): void {
  required(settings, 'TELNYX_API_KEY');
  required(settings, 'TELNYX_CONNECTION_ID');
  if (roles.includes('relay')) readPublicKey(required(settings, 'TELNYX_PUBLIC_KEY'));
  const [stray] = settings.TEMPORAL_ADDRESS ? [] : Object.keys(settings.temporalEnv);
  if (stray) throw new Refusal(`${stray} is set, but TEMPORAL_ADDRESS is not. Set both or neither.`);
}

/** Runs any of the roles in this process. It is not ready until `finishStarting` has run. */
export function startRoles(
  settings: Settings,
  roles: Role[],
  finishStarting?: (running: Omit<Running, 'stop'>) => Promise<void>,
): Promise<Running> {
  checkCarrierSettings(settings, roles);
  // On a large machine V8 lets a heap grow fourfold between collections, which one long import or export fills.
  setFlagsFromString('--heap-growing-percent=50');
  return startTogether(async (keep) => {
    const log = createLog(settings.RINGTRUE_LOG_LEVEL);
    const native = roles.includes('worker') ? await connectWorker(settings, log) : undefined;
    const connection = native ?? lazyConnection(settings);
    keep({ stop: () => connection.close() });
    const open = await openContexts(settings, connection, log, keep);
    const [relay, api, worker] = ALL_ROLES.map((role) => (roles.includes(role) ? open(role) : undefined));
    const context = (worker ?? api ?? relay) as Context;
    const running: Omit<Running, 'stop'> = { context };

    if (relay) {
      const address = {
        host: settings.RINGTRUE_RELAY_HOST,
        port: settings.RINGTRUE_RELAY_PORT,
        setting: 'RINGTRUE_RELAY_PORT',
      };
      running.relayUrl = keep(await listen(createRelay(relay, keep(startIntake(relay))), address)).url;
    }
    if (api) {
      const address = {
        host: settings.RINGTRUE_API_HOST,
        port: settings.RINGTRUE_API_PORT,
        setting: 'RINGTRUE_API_PORT',
      };
      running.apiUrl = keep(await listen(createApi(api), address)).url;
    }
    if (settings.RINGTRUE_HEALTH_PORT !== undefined) {
      const address = {
        host: settings.RINGTRUE_API_HOST,
        port: settings.RINGTRUE_HEALTH_PORT,
        setting: 'RINGTRUE_HEALTH_PORT',
      };
      keep(await listen(express().use(serveHealth(context)), address));
    }
    if (native) {
      await storeAlertLevels(context.db, settings);
      keep(await startWorker(context, native));
      for (const start of BACKGROUND) keep(start(context));
    }
    await finishStarting?.(running);
    context.starting.abort();
    return running;
  });
}
