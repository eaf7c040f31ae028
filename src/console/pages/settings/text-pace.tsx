import type { SendingNumber } from '../../../api/routes/sending-numbers';
import { send } from '../../data/client';
import { useGet } from '../../data/hooks';
import { DialogButton } from '../../ui/dialog';
import { count, counted, phoneNumber } from '../../ui/format';
import { Checkbox, NumberField } from '../../ui/forms/fields';
import { Facts } from '../../ui/page';
import { Loaded } from '../../ui/states';

export function TextPace({ phone }: { phone: string }) {
  const path = `/sending-numbers/${encodeURIComponent(phone)}`;
  return (
    <DialogButton
      label="Text pace"
      of={phoneNumber(phone)}
      class="small"
      title={`Texts from ${phoneNumber(phone)}`}
      confirm="Save"
      values={{ parts_per_second: null, daily_cap: null, reset: false }}
      act={({ parts_per_second, daily_cap, reset }) => {
        const otherwise = reset ? null : undefined;
        return send('PATCH', path, {
          parts_per_second: parts_per_second ?? otherwise,
          daily_cap: daily_cap ?? otherwise,
        });
      }}
      done={() => 'The pace is saved.'}
    >
      <Current path={path} />
      <div class="fields">
        <NumberField name="parts_per_second" label="Parts a second" placeholder="As it is" decimal />
        <NumberField name="daily_cap" label="Most parts a day" placeholder="As it is" min={1} />
      </div>
      <Checkbox name="reset" label="Put what I leave empty back to the default" />
    </DialogButton>
  );
}

function Current({ path }: { path: string }) {
  return (
    <Loaded result={useGet<SendingNumber>(path)}>
      {({ parts_per_second, daily_cap, parts_today }) => (
        <Facts
          of={{
            'Its pace': `${counted(parts_per_second, 'part')} a second`,
            'Its daily cap': daily_cap === null ? 'None' : count(daily_cap),
            'Sent today, by UTC': counted(parts_today, 'part'),
          }}
        />
      )}
    </Loaded>
  );
}
