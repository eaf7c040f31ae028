import { useWatch } from 'react-hook-form';
import type { DoNotCallEntry, DoNotCallNumber } from '../../../api/routes/do-not-call';
import { type Query, send, withQuery } from '../../data/client';
import { useIsOperator } from '../../data/me';
import { DialogButton } from '../../ui/dialog';
import { optionsOf, useFilter } from '../../ui/filters';
import { phoneNumber } from '../../ui/format';
import { Checkbox, Choices } from '../../ui/forms/fields';
import { Notice } from '../../ui/states';

// A list goes by its tenant's name, and the installation's by a name that no tenant can have.
export const EVERY_TENANT = '*';

export const listQuery = (list: string): Query =>
  list === EVERY_TENANT ? { everywhere: true } : { tenant: list };
export const listOf = ({ tenant }: DoNotCallEntry): string => tenant ?? EVERY_TENANT;
export const listName = (list: string): string =>
  list === EVERY_TENANT ? 'the list for every tenant' : `the list of ${list}`;

const isTheirOwn = ({ source }: DoNotCallEntry): boolean => source === 'key' || source === 'text';

export function Remove({ number: { phone: stored, entries } }: { number: DoNotCallNumber }) {
  // An erased person's entry holds no number, so it can be lifted only by someone who has searched for that.
  const [searched] = useFilter('phone');
  const phone = stored.startsWith('erased:') ? searched : stored;
  const isOperator = useIsOperator();
  const removable = [...new Set(entries.map(listOf))].filter((list) => isOperator || list !== EVERY_TENANT);
  async function remove({ lists, consented }: { lists: string[]; consented: boolean }): Promise<void> {
    for (const list of lists)
      await send(
        'DELETE',
        withQuery(`/do-not-call/${encodeURIComponent(phone)}`, { ...listQuery(list), force: consented }),
      );
  }
  if (removable.length === 0 || !phone) return null;
  return (
    <DialogButton
      label="Remove"
      of={phoneNumber(phone)}
      class="small"
      title={`Remove ${phoneNumber(phone)}?`}
      confirm="Remove"
      danger
      values={{ lists: removable.length === 1 ? removable : [], consented: false }}
      act={remove}
    >
      <Choices name="lists" label="Take it off" options={optionsOf(removable, listName)} several required />
      <Consequences entries={entries} />
    </DialogButton>
  );
}

function Consequences({ entries }: Pick<DoNotCallNumber, 'entries'>) {
  const chosen: string[] = useWatch({ name: 'lists' }) || [];
  const going = entries.filter((entry) => chosen.includes(listOf(entry)));
  const staying = [...new Set(entries.map(listOf))].filter((list) => !chosen.includes(list));
  if (going.length === 0) return null;
  return (
    <>
      {staying.includes(EVERY_TENANT) ? (
        <Notice tone="warn">
          It stays on the list for every tenant, so it still will not be called or texted.
        </Notice>
      ) : (
        <p>
          It can then be called and texted again{staying.length > 0 && `, except by ${staying.join(' and ')}`}
          .
          {going.some(({ source }) => source === 'text') &&
            ' If they texted STOP, Telnyx goes on blocking texts until they text START.'}
        </p>
      )}
      {going.some(isTheirOwn) && (
        <Checkbox
          name="consented"
          label="They opted out themselves, and have consented again since."
          rules={{ shouldUnregister: true }}
          required
        />
      )}
    </>
  );
}
