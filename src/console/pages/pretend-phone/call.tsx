import { Phone, PhoneOff } from 'lucide-preact';
import type { PhoneAction, PretendPhone } from '../../../api/routes/pretend-phone';
import { phoneNumber } from '../../ui/format';

const KEYS = [...'123456789*0#'];

const STATES = {
  ringing: 'Call from',
  calling: 'Calling',
  connected: 'On a call with',
  ended: 'Ended: the call with',
};

export function PhoneCall({
  call,
  use,
}: Pick<PretendPhone, 'call'> & { use: (action: PhoneAction) => void }) {
  return (
    <>
      <strong role="status" hidden={!call}>
        {call && `${STATES[call.state]} ${phoneNumber(call.with)}`}
      </strong>
      {call && call.heard.length > 0 && (
        <div class="said" tabIndex={0} role="log" aria-label="What it hears">
          <ol>
            {call.heard.map((said) => (
              <li>
                <blockquote dir="auto">{said}</blockquote>
              </li>
            ))}
          </ol>
        </div>
      )}
      {call?.keys && <small>Pressed: {call.keys}</small>}
      {call?.state === 'connected' && (
        <div class="keypad" role="group" aria-label="Keypad">
          {KEYS.map((key) => (
            <button key={key} type="button" onClick={() => use({ action: 'press', key })}>
              {key}
            </button>
          ))}
        </div>
      )}
      {call && call.state !== 'ended' && (
        <div class="row end">
          <button
            type="button"
            class="primary"
            aria-disabled={call.state !== 'ringing'}
            onClick={() => call.state === 'ringing' && use({ action: 'answer' })}
          >
            <Phone /> Answer
          </button>
          <button type="button" class="danger" onClick={() => use({ action: 'hang_up' })}>
            <PhoneOff /> Hang up
          </button>
        </div>
      )}
    </>
  );
}
