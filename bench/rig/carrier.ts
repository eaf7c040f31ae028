import { once } from 'node:events';
import { type Signer, signerFrom } from '../../src/simulator/signer';
import type { CarrierControls, CarrierPlan, SeenLeg } from './carrier-process';
import type { Lab } from './lab';
import { compiled, startNode } from './processes';

/** The simulated Telnyx, in a process of its own. */
export interface Carrier {
  env: Record<string, string>;
  pid: number;
  signer: Signer;
  /** One question at a time. */
  ask<Name extends keyof CarrierControls>(
    name: Name,
    ...argument: Parameters<CarrierControls[Name]>
  ): Promise<ReturnType<CarrierControls[Name]>>;
}

export async function startCarrier({ home, keep }: Lab, owner: string, plan: CarrierPlan): Promise<Carrier> {
  const args = [compiled('rig/carrier-process'), JSON.stringify(plan)];
  const child = keep(startNode(home, `${owner}-carrier`, args, {}, { ipc: true }));
  const ask: Carrier['ask'] = async (name, ...[argument]) => {
    child.assertAlive();
    child.process.send({ name, argument });
    const [reply] = await once(child.process, 'message', { signal: AbortSignal.timeout(60_000) });
    return (reply as { answer: never }).answer;
  };
  const env = await ask('env');
  return { env, pid: child.pid, ask, signer: signerFrom(env.TELNYX_API_KEY ?? '') };
}

/** A message that takes the simulator this long to speak. */
export const speechOf = (secs: number): string => 'The water is off. '.repeat(secs).slice(0, secs * 15);

/** From each detection verdict to its speak command. One that never came counts until the call's end, or now. */
export function verdictToSpeakMs(legs: SeenLeg[]): number[] {
  return legs.flatMap(({ verdictAt, spokenAt, endedAt }) =>
    verdictAt === undefined ? [] : (spokenAt ?? endedAt ?? Date.now()) - verdictAt,
  );
}
