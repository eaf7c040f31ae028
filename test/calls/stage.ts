import { phone } from '../support/phones';
import { LISTENER, startRig } from '../support/rig';
import { until } from '../support/wait';

export const MESSAGE = 'The water is off until noon.';
export const MACHINE = { is: 'machine', beepSecs: 6 };

/**
 * A rig on which each number plays a part of its own, so that cases can share it and run at once. A part is a callee,
 * and may add: `lose`, event types that vanish; `delay`, seconds by event type; `throttle`, how many
 * requests of each operation get a 429; `onRequest`, which sees each request
 * about that number before the simulator does, and may return a delay for its reply.
 */
export async function startStage({ env = {}, timing = {}, timeScale = 10 } = {}) {
  const rig = await startRig({
    timeScale,
    env: { RINGTRUE_MAX_CHANNELS: '100', ...env },
    timing: { verdictMs: 2500, requestMs: 6000, ...timing },
    behaviour: { dialsPerSecond: 1000 },
  });
  const { behaviour, exchange, record } = rig.simulator;
  const parts = new Map();
  const partOn = (leg) => parts.get(leg?.inbound ? leg.record.from : leg?.record.to);
  let cast = 0;
  let replyDelayMs = 0;

  behaviour.everyCallee = LISTENER;
  behaviour.callee = (to, attempt) => parts.get(to)?.attempts?.[attempt - 1] ?? parts.get(to);
  behaviour.fate = ({ event_type: type, payload }) => {
    const part = partOn(exchange.legs.get(payload.call_control_id));
    if (part?.lose?.includes(type)) return { sendAfterSecs: [], unlogged: true };
    return part?.delay?.[type] && { sendAfterSecs: [part.delay[type]] };
  };
  behaviour.apiFault = (operation, body) => {
    const callId = (state) => state && JSON.parse(Buffer.from(state, 'base64').toString())[2];
    const leg = [...exchange.legs.values()].find(
      ({ record }) => body.client_state && callId(record.clientState) === callId(body.client_state),
    );
    const part = operation === 'dial' ? parts.get(body.to) : partOn(leg);
    replyDelayMs = part?.onRequest?.(operation, body, leg) ?? 0;
    return part?.throttle?.[operation] && part.throttle[operation]-- ? 'rate_limited' : undefined;
  };
  behaviour.replyDelayMs = () => replyDelayMs;

  function numberFor(part = {}) {
    const number = phone(cast++);
    parts.set(number, part);
    return number;
  }

  /** Waits until a number's latest call has ended and all that was sent about it is in, and gives both sides of it. */
  async function ended(number, direction = 'outbound') {
    const call = await until(async () => {
      const [row] = await rig.sql(
        `SELECT * FROM calls WHERE phone = $1 AND direction = $2 ORDER BY admitted_at DESC LIMIT 1`,
        [number, direction],
      );
      return row?.settled_at && row.carrier_cost !== null && exchange.legs.get(row.control_id).ended && row;
    }, `the call with ${number} to end`);
    const leg = exchange.legs.get(call.control_id).record;
    const steps = await rig.sql('SELECT step, sends, result FROM call_commands WHERE call_id = $1', [
      call.id,
    ]);
    return {
      ...call,
      leg,
      said: leg.speeches.map(({ content }) => content),
      onward: record.legs.find(({ transferOf }) => transferOf === leg.controlId),
      steps: Object.fromEntries(steps.map(({ step, ...sent }) => [step, sent])),
    };
  }

  /** Runs one campaign over named parts, and gives each one's call under its name. */
  async function ringAll(named, definition = {}) {
    const numbers = Object.entries(named).map(([name, part]) => [name, numberFor(part)]);
    await rig.start(
      `phone,name\n${numbers.map(([name, number]) => `${number},${name}\n`).join('')}`,
      definition,
    );
    return Object.fromEntries(
      await Promise.all(numbers.map(async ([name, number]) => [name, await ended(number)])),
    );
  }

  return Object.assign(rig, {
    parts,
    numberFor,
    ended,
    ringAll,
    ring: async (part, definition = {}) => (await ringAll({ Ada: part }, definition)).Ada,
    optedOut: async (number) =>
      (await rig.sql('SELECT FROM do_not_call WHERE phone = $1', [number])).length > 0,

    /** An active prepaid tenant with a number of its own, at 0.10 a started minute. */
    async tenant(id, balance, settings = {}) {
      const number = numberFor();
      await rig.api.send('POST', '/tenants', { id, numbers: [number], ...settings });
      await rig.api.send('POST', `/tenants/${id}/topups`, { amount: balance, reference: id });
      await rig.sql(`UPDATE tenants SET state = 'active' WHERE id = $1`, [id]);
      await rig.sql('DELETE FROM rates WHERE tenant_id = $1', [id]);
      await rig.sql(
        `INSERT INTO rates (tenant_id, prefix, per_minute, first_secs, next_secs) VALUES ($1, '', 100000, 60, 60)`,
        [id],
      );
      return { tenant: id, from: [number] };
    },
  });
}
