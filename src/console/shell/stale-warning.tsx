import { useQueryClient } from '@tanstack/preact-query';
import { useEffect, useState } from 'preact/hooks';
import { isRefusal } from '../data/client';
import { Notice } from '../ui/states';

/** Says so when anything on show could not be read again, since old figures would pass for live ones. */
export function StaleWarning() {
  const queries = useQueryClient().getQueryCache();
  const [cause, setCause] = useState<string>();
  useEffect(
    () =>
      queries.subscribe(() => {
        const stale = queries
          .findAll({ type: 'active' })
          .find(({ state }) => state.data && state.error && !isRefusal(state.error));
        setCause(stale?.state.error?.message);
      }),
    [queries],
  );
  if (!cause) return null;
  return (
    <Notice tone="bad" title="This page is out of date.">
      {cause} It will catch up by itself.
    </Notice>
  );
}
