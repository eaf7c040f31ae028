import { Readable } from 'node:stream';
import { wav } from '../support/audio';
import { phone, phones } from '../support/phones';

export const TENANT = 'clinic';
export const TENANT_NUMBER = '+12025550199';
export const OPT_OUT_KEY = '9';
export const MAX_ATTEMPTS = 2;
export const RATE = {
  perMinute: 60_000,
  firstSecs: 1,
  nextSecs: 1,
  perCall: 100,
  perTransfer: 5000,
  perSms: 4000,
  perRecordedMinute: 2000,
};
export const OTHER_NUMBER = '+12125550199';
export const NEVER_CALL = phone(3);
/** The carrier refuses this one as no number at all. */
export const DISCONNECTED = phone(7);
/** Known only to another application on the account. */
export const STRANGER = phone(1950);
export const RETRIED = ['busy', 'no_answer', 'failed', 'machine'];
const OFFICE = '+12025550100';

const retry = {
  max_attempts: MAX_ATTEMPTS,
  after: Object.fromEntries(RETRIED.map((outcome) => [outcome, '1s'])),
};
const optOut = { [OPT_OUT_KEY]: { opt_out: true } };

/** Between them, these use every feature of a call. `share` is each one's part of the contacts. */
const campaignsWith = (uploaded) => [
  {
    share: 0.4,
    calling_hours: { days: ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'], from: '00:00', to: '24:00' },
    message: 'Hello {{name}}. Press 1 to confirm, 2 to hear this again, 9 to opt out.',
    voicemail: 'Hello. Please call us back.',
    keys: { 1: { record: 'yes', say: 'Thank you.' }, 2: { repeat: true }, ...optOut },
  },
  {
    share: 0.3,
    message: 'The water is off on your street until noon today.',
    detection: 'premium',
    text_unreached: 'The water is off until noon.',
  },
  {
    share: 0.15,
    message: '<speak>Hello {{name}}. <break time="1s"/> Press 1 for our office.</speak>',
    language: 'en-GB',
    keys: { 1: { transfer: OFFICE }, ...optOut },
    max_transfers: 2,
  },
  {
    share: 0.15,
    message: { audio: 'https://audio.example/notice.mp3', secs: 8 },
    voicemail: uploaded,
    urgent: true,
  },
];

export async function openTenant({ api }) {
  await api.send('POST', '/tenants', { id: TENANT, numbers: [TENANT_NUMBER, OTHER_NUMBER] });
  await api.send('POST', `/tenants/${TENANT}/topups`, { amount: '5000', reference: 'opening' });
  const rates =
    'prefix,per_minute,first_secs,next_secs,per_sms,per_call,per_transfer,per_recorded_minute\n1,0.06,1,1,0.004,0.0001,0.005,0.002\n';
  await api.send('PUT', `/tenants/${TENANT}/rates`, Readable.from([rates]));
  await api.send('POST', '/do-not-call', { phones: [NEVER_CALL] }, { tenant: TENANT });
  await api.send('PUT', '/keywords/HOURS', { reply: 'We are open from 9 to 5.' }, { tenant: TENANT });
}

const SINGLE_CALLS = 20;
const FIRST_SINGLE = 1400;

/** Returns the numbers that are to be called. */
export async function startCampaigns({ api }, contacts) {
  const uploaded = await api.send('POST', '/media', Readable.from([wav(4)]), { tenant: TENANT });
  let first = 0;
  for (const { share, ...script } of campaignsWith(uploaded)) {
    const numbers = phones(Math.round(contacts * share), first);
    first += numbers.length;
    const common = {
      tenant: TENANT,
      name: 'Chaos',
      from: [TENANT_NUMBER, OTHER_NUMBER],
      end_at: '+8h',
      calling_hours: 'any',
      ring_secs: 20,
      retry,
    };
    const { id } = await api.send('POST', '/campaigns', { ...common, ...script });
    await api.send(
      'PUT',
      `/campaigns/${id}/contacts`,
      Readable.from([`phone,name\n${numbers.map((number) => `${number},Jo\n`).join('')}`]),
    );
    await api.send('POST', `/campaigns/${id}/start`, {});
  }
  // A second apart, so that they meet the faults too.
  for (const [n, to] of phones(SINGLE_CALLS, FIRST_SINGLE).entries()) {
    const call = {
      tenant: TENANT,
      from: TENANT_NUMBER,
      message: 'Your order is ready.',
      calling_hours: 'any',
      retry,
    };
    await api.send('POST', '/calls', { ...call, to, start_at: new Date(Date.now() + n * 1000) });
  }
  return [...phones(first), ...phones(SINGLE_CALLS, FIRST_SINGLE)];
}

const FIRST_TEXTER = 1500;
const TEXTERS = 400;

/** Each of some other people sends one text, until the returned function is called. Some are handed over twice. */
export function startTexting({ messaging, exchange, record }) {
  let sent = 0;
  const timer = setInterval(() => {
    if (sent === TEXTERS) return;
    const text = messaging.receive({
      from: phone(FIRST_TEXTER + sent),
      to: TENANT_NUMBER,
      text: ['HOURS', 'See you then', 'STOP'][sent % 3],
    });
    // Now and then, the first person who was rung calls back.
    if (sent % 10 === 9)
      exchange.callIn(record.legs[0].to, record.legs[0].from, { staysSecs: 30, presses: [] });
    if (sent++ % 4 === 0) messaging.redeliver(text);
  }, 300);
  return () => clearInterval(timer);
}
