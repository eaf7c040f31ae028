import { useQueryClient } from '@tanstack/preact-query';
import { X } from 'lucide-preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { useForm } from 'react-hook-form';
import type { PhoneAction, PretendPhone } from '../../../api/routes/pretend-phone';
import { send } from '../../data/client';
import { LIVE_MS, useGet } from '../../data/hooks';
import { optionsOf } from '../../ui/filters';
import { phoneNumber } from '../../ui/format';
import { SelectField, TextField } from '../../ui/forms/fields';
import { Form, FormFailure, showFailure, SubmitButton } from '../../ui/forms/form';
import { Loaded } from '../../ui/states';
import { useTenants } from '../../ui/tenants';
import { PhoneCall } from './call';

/** In the range that is kept for fiction. */
export const PRETEND_NUMBER = '+14155550123';
const PATH = `/simulator/phones/${encodeURIComponent(PRETEND_NUMBER)}`;

/** It lies over every page, so that one can launch a campaign and hear it ring. */
export function PretendPhonePanel({ onClose }: { onClose: () => void }) {
  const result = useGet<PretendPhone>(PATH, LIVE_MS);
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => heading.current?.focus(), []);
  return (
    <aside
      class="card handset"
      aria-label="Pretend phone"
      onKeyDown={({ key }) => key === 'Escape' && onClose()}
    >
      <header>
        <div>
          <h2 ref={heading} tabIndex={-1}>
            {phoneNumber(PRETEND_NUMBER)}
          </h2>
          <p class="muted">Call or text this number, and it arrives here.</p>
        </div>
        <button class="quiet" aria-label="Close the phone" onClick={onClose}>
          <X />
        </button>
      </header>
      <Loaded result={result}>{(phone) => <Screen phone={phone} />}</Loaded>
    </aside>
  );
}

function Screen({ phone: { on, call, texts } }: { phone: PretendPhone }) {
  const cache = useQueryClient();
  const heardFrom = texts.findLast(({ to }) => to === PRETEND_NUMBER)?.from ?? call?.with;
  const ours = [
    ...new Set([...(heardFrom ? [heardFrom] : []), ...useTenants().flatMap(({ numbers }) => numbers)]),
  ];
  const form = useForm({ values: { to: ours[0] ?? '', text: '' }, resetOptions: { keepDirtyValues: true } });
  const act = async (action: PhoneAction) =>
    void cache.setQueryData([PATH], await send('POST', PATH, action));
  // Keys must reach the call in the order in which they were pressed.
  const turn = useRef(Promise.resolve());
  const use = (action: PhoneAction): void => {
    form.clearErrors();
    turn.current = turn.current.then(() => act(action)).catch((error: Error) => showFailure(form, error));
  };
  useEffect(() => void (on || use({ action: 'switch_on' })), [on]);
  const busy = call && call.state !== 'ended';
  return (
    <Form
      class="body stack"
      form={form}
      onSubmit={(values) =>
        act({ action: 'text', ...values }).then(() => form.setValue('text', '', { shouldDirty: true }))
      }
    >
      <PhoneCall call={call} use={use} />
      {texts.length > 0 && (
        <div class="said" tabIndex={0} role="log" aria-label="Its texts">
          <ol>
            {texts.map(({ id, from, text }) => (
              <li key={id} class={from === PRETEND_NUMBER ? 'outbound' : 'inbound'}>
                <bdi class="bubble">{text}</bdi>
              </li>
            ))}
          </ol>
        </div>
      )}
      <FormFailure />
      {!busy && ours.length === 0 && (
        <small>To call or text from it, first add a number of yours under Numbers.</small>
      )}
      {!busy && ours.length > 0 && (
        <>
          <SelectField name="to" label="To" options={optionsOf(ours, phoneNumber)} />
          <TextField name="text" label="Text" required />
          <div class="row end">
            <button type="button" onClick={() => use({ action: 'call', to: form.getValues('to') })}>
              Call
            </button>
            <SubmitButton>Send the text</SubmitButton>
          </div>
        </>
      )}
    </Form>
  );
}
