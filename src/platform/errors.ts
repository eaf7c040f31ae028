export type RefusalKind =
  'invalid' | 'unauthorized' | 'forbidden' | 'not_found' | 'conflict' | 'too_large' | 'unavailable';

/** Something the user can mend. Its message names the cause and the mend, and is shown without a stack trace. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly kind: RefusalKind = 'invalid',
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** The code of a system, Postgres or gRPC error. Their classes differ from client to client; the field does not. */
export function errorCode(error: unknown): unknown {
  return (error as { code?: unknown } | null)?.code;
}

export function errorMessage(error: unknown): string {
  const { message } = (error ?? {}) as { message?: string };
  return message || String(errorCode(error) ?? error);
}
