import { Refusal } from '../platform/errors';
import type { Received } from './route';

const MOST_TRANSFERS = 32;
const MOST_SPOOLED_MB = 2048;
const WAIT = 'Try again when one has ended.';

const inUse = new Map<string, { transfers: number; bytes: number }>();

/** Whose limits a request counts against. The operator's key acts for the tenant that it names. */
export const ownerOf = ({ key, request }: Received): string =>
  key.tenantId ?? String(request.query.tenant ?? '');

/** Counts an upload or an export against its owner's limits while it lasts. `spooled` counts bytes that go to disk. */
export async function asTransfer<Result>(
  owner: string,
  transfer: (spooled: (bytes: number) => void) => Promise<Result>,
): Promise<Result> {
  const used = inUse.get(owner) ?? { transfers: 0, bytes: 0 };
  if (used.transfers >= MOST_TRANSFERS)
    throw new Refusal(`You have ${MOST_TRANSFERS} uploads and exports under way. ${WAIT}`, 'too_many');
  inUse.set(owner, used);
  used.transfers++;
  let own = 0;
  try {
    return await transfer((bytes) => {
      own += bytes;
      used.bytes += bytes;
      if (used.bytes > MOST_SPOOLED_MB * 2 ** 20)
        throw new Refusal(
          `Your uploads under way come to more than ${MOST_SPOOLED_MB} MB. ${WAIT}`,
          'too_many',
        );
    });
  } finally {
    used.bytes -= own;
    if (--used.transfers === 0) inUse.delete(owner);
  }
}
