import { useQuery } from '@tanstack/preact-query';
import type { Status } from '../../api/routes/overview';
import { get } from './client';
import { CALM_MS } from './hooks';

const WORKER_TROUBLES = ['no_worker', 'temporal'];

/** Why no campaign can move, whatever its stored state says. It asks only while that `matters`. */
export function useWorkerTrouble(matters = true): string | undefined {
  const { data } = useQuery({ queryKey: ['/status'], queryFn: () => get<Status>('/status'), refetchInterval: CALM_MS, staleTime: CALM_MS, enabled: matters });
  return matters ? data?.obstacles.find(({ cause }) => WORKER_TROUBLES.includes(cause))?.message : undefined;
}
