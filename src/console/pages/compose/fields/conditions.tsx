import { ColumnSelect } from './choice';
import { ListField } from './list-field';
import { Rows } from './rows';

interface ConditionsProps {
  name: string;
  legend: string;
  /** The earlier questions, whose answers can be tested as a column is. */
  answers?: string[];
}

export function Conditions({ name, legend, answers }: ConditionsProps) {
  return (
    <Rows
      name={name}
      legend={legend}
      titleOf={(index) => `Condition ${index + 1}`}
      add={{ 'Add a condition': () => ({ column: '', values: [] }) }}
    >
      {(row) => (
        <div class="fields">
          <ColumnSelect
            name={`${row}.column`}
            label={answers ? 'Column or answer' : 'Column'}
            none="Choose…"
            more={answers}
            required
          />
          <ListField
            name={`${row}.values`}
            label="Is one of"
            hint="Press Enter after each. With none, it must be empty."
          />
        </div>
      )}
    </Rows>
  );
}
