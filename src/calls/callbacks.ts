import type { Context } from '../context';
import type { StoredEvent } from '../events/store';

export async function takeCallback(_context: Context, _event: StoredEvent): Promise<void> {}
