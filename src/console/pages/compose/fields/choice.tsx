import { useWatch } from 'react-hook-form';
import { optionsOf } from '../../../ui/filters';
import { type FieldProps, type Options, SelectField } from '../../../ui/forms/fields';
import { useDraft } from '../draft';

/** A list that also offers its present value, which a loaded file may have brought. */
export function OpenSelect({ options, ...field }: FieldProps & { options: Options }) {
  const value: string = useWatch({ name: field.name }) ?? '';
  return <SelectField {...field} options={{ ...options, [value]: options[value] ?? value }} />;
}

export function ColumnSelect({ none, more = [], ...field }: FieldProps & { none: string; more?: string[] }) {
  return (
    <OpenSelect {...field} options={{ '': none, ...optionsOf([...useDraft().columns, ...more], String) }} />
  );
}
