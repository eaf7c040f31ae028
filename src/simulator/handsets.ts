import type { Request } from 'express';
import { BY_HAND } from './callee';
import { ApiError } from './errors';
import type { Leg } from './leg';
import type { Messaging } from './messaging';
import type { Parts } from './parts';

// A handset is a number that a real person works, where the seed would otherwise decide what it does.

const MOST_TEXTS = 50;

export function addHandsets({ app, endpoint, world, exchange }: Parts, messaging: Messaging): void {
  const latestLeg = (phone: string): Leg | undefined =>
    [...exchange.legs.values()].findLast(
      ({ inbound, record }) => (inbound ? record.from : record.to) === phone,
    );

  function act(phone: string, { action, key, to, text }: Request['body']): void {
    const leg = latestLeg(phone);
    const live = leg?.ended === false ? leg : undefined;
    const answered = live?.record.answeredAt !== null;
    if (action === 'switch_on') world.handsets.add(phone);
    else if (action === 'text') messaging.receive({ from: phone, to, text });
    else if (action === 'call' && !live) exchange.callIn(phone, to, BY_HAND);
    else if (action === 'hang_up') live?.putDown();
    else if (action === 'answer' && live && !live.inbound && !answered) live.answer();
    else if (action === 'press' && live && answered) live.speaker.press(key);
    else throw new ApiError(409, '90018', 'The phone cannot do that just now');
  }

  function view(phone: string): object {
    const leg = latestLeg(phone);
    const { sent, received } = messaging.record;
    const texts = [
      ...sent.filter(({ to }) => to === phone),
      ...received.filter(({ from }) => from === phone),
    ];
    return {
      on: world.handsets.has(phone),
      call: leg ? callOf(leg) : null,
      texts: texts
        .sort((a, b) => a.at - b.at)
        .slice(-MOST_TEXTS)
        .map(({ id, from, to, text }) => ({ id, from, to, text })),
    };
  }

  app.get(
    '/v2/handsets/:phone',
    endpoint('handset', ({ params }) => view(String(params.phone))),
  );
  app.post(
    '/v2/handsets/:phone',
    endpoint('handset', ({ params, body }) => {
      act(String(params.phone), body);
      return view(String(params.phone));
    }),
  );
}

function callOf({ ended, inbound, record }: Leg): object {
  return {
    with: inbound ? record.to : record.from,
    state: ended ? 'ended' : record.answeredAt !== null ? 'connected' : inbound ? 'calling' : 'ringing',
    heard: record.speeches.map(({ content }) => content),
    keys: record.keys.join(''),
  };
}
