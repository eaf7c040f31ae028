import { Plus, X } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { DIGITS } from './definition';

const ACTIONS = {
  record: 'Record an answer',
  transfer: 'Transfer the call',
  repeat: 'Repeat the message',
  opt_out: 'Opt out',
};

interface KeyRow {
  id: number;
  digit: string;
  action: string;
}

export function Keys() {
  const [rows, setRows] = useState<KeyRow[]>([{ id: 0, digit: '9', action: 'opt_out' }]);
  const free = DIGITS.filter((digit) => !rows.some((row) => row.digit === digit));
  const [next] = free;
  const add = (digit: string): void =>
    setRows([...rows, { id: (rows.at(-1)?.id ?? 0) + 1, digit, action: 'record' }]);
  return (
    <fieldset class="stack keys">
      <legend>Keys</legend>
      {rows.map((row) => (
        <KeyAction
          key={row.id}
          row={row}
          free={free}
          onChange={(change) => setRows(rows.map((other) => (other === row ? { ...row, ...change } : other)))}
          onRemove={() => setRows(rows.filter((other) => other !== row))}
        />
      ))}
      <div class="row">
        <button type="button" disabled={!next} onClick={() => next && add(next)}>
          <Plus /> Add a key
        </button>
        <small>Say in the message which key does what.</small>
      </div>
    </fieldset>
  );
}

interface KeyActionProps {
  row: KeyRow;
  free: string[];
  onChange: (change: Partial<KeyRow>) => void;
  onRemove: () => void;
}

function KeyAction({ row: { digit, action }, free, onChange, onRemove }: KeyActionProps) {
  return (
    <div class="key-action" role="group" aria-label={`Key ${digit}`}>
      <select
        aria-label="Key"
        value={digit}
        onChange={(event) => onChange({ digit: event.currentTarget.value })}
      >
        {DIGITS.filter((other) => other === digit || free.includes(other)).map((other) => (
          <option key={other}>{other}</option>
        ))}
      </select>
      <select
        aria-label="Action"
        name={`action-${digit}`}
        value={action}
        onChange={(event) => onChange({ action: event.currentTarget.value })}
      >
        {Object.entries(ACTIONS).map(([value, name]) => (
          <option value={value}>{name}</option>
        ))}
      </select>
      <div key={action}>
        {action === 'record' && (
          <>
            <input
              aria-label="Answer"
              name={`value-${digit}`}
              placeholder="Answer, like confirmed"
              required
            />
            <input aria-label="Then say" name={`say-${digit}`} placeholder="Then say (optional)" />
          </>
        )}
        {action === 'transfer' && (
          <input
            aria-label="Transfer to"
            type="tel"
            name={`value-${digit}`}
            placeholder="+12025550199"
            required
          />
        )}
      </div>
      <button type="button" class="quiet" aria-label={`Remove key ${digit}`} onClick={onRemove}>
        <X />
      </button>
    </div>
  );
}
