import { createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import { type FieldPath, type FieldPathValue, useWatch } from 'react-hook-form';
import type { FormReport } from '../../../api/routes/forms';
import type { Values } from './model/values';

/** What the parts of the form share, besides its values. */
export interface Draft {
  form: FormReport;
  /** Empty until the contacts have been read. */
  columns: string[];
  /** The first person's cells, by column. */
  firstRow: Record<string, string>;
}

export const DraftContext = createContext<Draft>(null as never);

export const useDraft = (): Draft => useContext(DraftContext);

export const useValue = <Name extends FieldPath<Values>>(name: Name): FieldPathValue<Values, Name> =>
  useWatch<Values, Name>({ name });

export const draftAddress = (id: string): string => `/campaigns/drafts/${id}`;

export const formPath = (id: string): string => `/forms/${encodeURIComponent(id)}`;

const SETTLE_MS = 200;

/** A value once it has stopped changing for a moment. */
export function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
