const MOST_KEPT = 10_000;

/** Remembers results by their first argument, in bounded memory. */
export function memoized<Rest extends unknown[], Result>(
  compute: (key: string, ...rest: Rest) => Result,
): (key: string, ...rest: Rest) => Result {
  const results = new Map<string, Result>();
  return (key, ...rest) => {
    if (!results.has(key)) {
      if (results.size >= MOST_KEPT) results.clear();
      results.set(key, compute(key, ...rest));
    }
    return results.get(key) as Result;
  };
}
