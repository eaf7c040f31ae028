import { useState } from 'preact/hooks';
import { Field } from '../../ui/form';
import { words } from '../../ui/format';
import { Card } from '../../ui/page';
import { DAYS } from './definition';

export function ScheduleCard() {
  const [hours, setHours] = useState('set');
  return (
    <Card title="3. Schedule" about="When people may be rung, and how often.">
      <div class="body stack">
        <div class="fields">
          <Field label="Calling hours" hint="In each contact's own time zone.">
            <select name="hours" value={hours} onChange={(event) => setHours(event.currentTarget.value)}>
              <option value="set">Set days and hours</option>
              <option value="any">Any time, day or night</option>
            </select>
          </Field>
          <Field label="From">
            <input type="time" name="opens" defaultValue="10:00" disabled={hours === 'any'} required />
          </Field>
          <Field label="Until">
            <input type="time" name="closes" defaultValue="17:00" disabled={hours === 'any'} required />
          </Field>
        </div>
        <fieldset hidden={hours === 'any'}>
          <legend>Days</legend>
          {DAYS.map((day) => (
            <label class="check">
              <input type="checkbox" name={day} defaultChecked={day !== 'sat' && day !== 'sun'} />
              {words(day)}
            </label>
          ))}
        </fieldset>
        <div class="fields">
          <Field label="Start" hint="In your time zone. Empty means at launch.">
            <input type="datetime-local" name="start_at" />
          </Field>
          <Field label="End" hint="Empty means when everyone is done.">
            <input type="datetime-local" name="end_at" />
          </Field>
        </div>
        <div class="fields">
          <Field label="Attempts" hint="Busy, unanswered and failed calls are tried again.">
            <input type="number" name="max_attempts" min={1} defaultValue="3" required />
          </Field>
          <Field label="Channels" hint="The most calls at once. Empty means all that are free.">
            <input type="number" name="max_channels" min={1} />
          </Field>
        </div>
      </div>
    </Card>
  );
}
