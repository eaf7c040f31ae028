import { Braces } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { useFormContext } from 'react-hook-form';
import { useControl } from '../../../ui/forms/fields';
import { useDraft } from '../draft';
import { insertable, unknownNameIn } from '../model/mistakes';
import type { Values } from '../model/values';

interface TemplateProps {
  name: string;
  label: string;
  hint?: ComponentChildren;
  rows?: number;
  placeholder?: string;
  lang?: string;
  /** What may be inserted, if not the columns. */
  names?: string[];
  /** They stand beside the label. */
  tools?: ComponentChildren;
}

/** A box for words with `{{columns}}` in them. Its own Insert button writes at its own cursor. */
export function TemplateBox({ name, label, hint, rows = 1, names, tools, ...area }: TemplateProps) {
  const { getValues, setValue } = useFormContext();
  const { columns } = useDraft();
  const [choosing, setChoosing] = useState(false);
  const offered = (): string[] => names ?? insertable(columns, getValues() as Values);
  const canInsert = (names ?? columns).length > 0;
  const validate = (text = '') => (!names && canInsert && unknownNameIn(text, offered())) || true;
  const { id, control, notes } = useControl({ name, hint, rules: { validate } });

  function insert(column: string): void {
    const box = document.getElementById(id) as HTMLTextAreaElement;
    box.setRangeText(`{{${column}}}`, box.selectionStart, box.selectionEnd, 'end');
    setValue(name, box.value, { shouldValidate: true });
    setChoosing(false);
    box.focus();
  }
  return (
    <div class="field words">
      <label for={id}>{label}</label>
      <textarea id={id} dir="auto" rows={rows} data-rows={rows} {...area} {...control} />
      <div class="tools">
        {tools}
        {canInsert && (
          <button
            type="button"
            class="small quiet"
            aria-description={label}
            aria-expanded={choosing}
            onClick={() => setChoosing(!choosing)}
          >
            <Braces /> Insert
          </button>
        )}
      </div>
      {choosing && (
        <div class="row" role="group" aria-label="Columns to insert">
          {offered().map((column) => (
            <button type="button" class="small" onClick={() => insert(column)}>
              {column}
            </button>
          ))}
        </div>
      )}
      {notes}
    </div>
  );
}
