import { encodeMark } from '../../src/telnyx/client-state';
import { webhook } from '../support/events';
import { phone } from '../support/phones';
import { LISTENER, startRig } from '../support/rig';
import { until } from '../support/wait';

let rig, call;
beforeAll(async () => {
  rig = await startRig({ behaviour: { everyCallee: LISTENER } });
  await rig.run([phone(0)]);
  [call] = await rig.calls();
});
afterAll(() => rig.stop());

async function matchOf(payload) {
  const event = webhook('call.hold', payload);
  expect((await rig.post(event)).status).toBe(200);
  return (await rig.sql('SELECT call_id FROM events WHERE key = $1', [event.data.id]))[0].call_id;
}

const markOf = (installation) => encodeMark({ installation, callId: call.id, leg: 'main', step: 'dial' });

test.each([
  ['null', () => null],
  ['cut short', () => markOf(rig.context.installation).slice(0, -8)],
  ["another installation's", () => markOf('someoneelse')],
  ["another program's", () => Buffer.from('order 66').toString('base64')],
])(
  'an event whose client_state is %s is matched by its ids, or kept as unmatched',
  async (_name, clientState) => {
    const client_state = clientState();
    expect(await matchOf({ client_state, call_control_id: call.control_id })).toBe(call.id);
    expect(await matchOf({ client_state, call_leg_id: call.leg_id })).toBe(call.id);
    expect(await matchOf({ client_state, call_session_id: call.session_id })).toBe(call.id);
    expect(await matchOf({ client_state, call_control_id: 'v3:nobody' })).toBeNull();
  },
);

test("events with no client_state that beat the dial's reply are matched once it has come", async () => {
  Object.assign(rig.simulator.behaviour, {
    everyCallee: { is: 'busy' },
    replyDelayMs: (operation) => (operation === 'dial' ? 700 : 0),
    fate: (event) => void (event.payload.client_state = null),
  });
  expect(await rig.run([phone(1)])).toMatchObject([{ outcome: 'busy', attempts: '1' }]);
  const { controlId } = rig.simulator.record.legs[1];
  await until(
    async () =>
      (
        await rig.sql(`SELECT FROM events WHERE meaning ->> 'controlId' = $1 AND call_id IS NULL`, [
          controlId,
        ])
      ).length === 0,
  );
});
