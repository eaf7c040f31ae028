import { useFormContext } from 'react-hook-form';
import { phoneNumber } from '../../../ui/format';
import { Choices, TextField } from '../../../ui/forms/fields';
import { Card } from '../../../ui/page';
import { useTenants } from '../../../ui/tenants';
import { useDraft, useValue } from '../draft';
import { ListField } from '../fields/list-field';
import { usualSequence, type Values } from '../model/values';
import { Languages } from './languages';

export function BasicsCard() {
  const { tenant } = useDraft().form;
  const { setValue, getValues } = useFormContext<Values>();
  const numbers = useTenants().find(({ id }) => id === tenant)?.numbers ?? [];
  const calls = useValue('by') !== 'text';
  return (
    <Card title="Campaign" about="What it is, and who it comes from.">
      <div class="body stack">
        <TextField name="name" label="Campaign name" />
        <Choices
          name="by"
          label="Reach people by"
          inline
          options={{ call: 'Call', text: 'Text', both: 'Text and call' }}
          rules={{ onChange: () => setValue('sequence', usualSequence(getValues('by'))) }}
        />
        <div class="fields">
          <ListField
            name="from"
            label="From number"
            hint="With several, each person gets the one nearest their own."
            type="tel"
            commas
            suggestions={numbers}
            show={phoneNumber}
          />
          {calls && (
            <TextField
              name="caller_name"
              label="Who is calling"
              hint="Said to anyone who calls back. Empty means the campaign’s name."
            />
          )}
        </div>
        <Languages />
      </div>
    </Card>
  );
}
