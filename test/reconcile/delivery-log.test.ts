import { BUDGETS } from '../../src/reconcile/budgets';
import { catchUpOnDeliveries } from '../../src/reconcile/catch-up';
import { settleOrphans } from '../../src/reconcile/orphans';
import { readActiveLegs, readLog, readLogPatiently } from '../../src/reconcile/readings';
import { recordFinding } from '../../src/calls/store';
import { connectTelnyx, WEBHOOK_PATH } from '../../src/telnyx/client';
import { encodeMark } from '../../src/telnyx/client-state';
import { admitCalls } from '../billing/by-hand';
import { webhook } from '../support/events';
import { CALLER_ID, phone, phones } from '../support/phones';
import { LISTENER, startRig, withRig } from '../support/rig';
import { sleep, until } from '../support/wait';

test('while nothing is missing, the log is read about ten times a minute', () =>
  withRig(
    { timeScale: 10, timing: { watchMs: 200 }, behaviour: { everyCallee: { ...LISTENER, ringSecs: 10 } } },
    async (rig) => {
      const { record } = rig.simulator;
      await rig.start(phones(60));
      await until(() => record.legs.length > 0);
      const before = record.requests.deliveries ?? 0;
      await sleep(6000);
      expect(record.requests.active_calls).toBeGreaterThan(15);
      expect(record.requests.deliveries - before).toBeLessThanOrEqual(15);
    },
  ));

describe('with no worker', () => {
  let rig;
  beforeAll(async () => (rig = await startRig({ roles: ['relay', 'api'] })));
  afterAll(() => rig.stop());
  beforeEach(async () => {
    await rig.sql('DELETE FROM request_budgets');
    Object.assign(rig.simulator.behaviour, { rateLimits: {}, apiFault: undefined });
    rig.simulator.behaviour.quirks.deliveryLogLagSecs = 0;
  });

  const requests = () => rig.simulator.record.requests.deliveries ?? 0;
  /** Another worker, for which the carrier's clock all but stands still. */
  function slowWorker() {
    const { settings, installation } = rig.context;
    const timing = { ...settings.timing, carrierSecondMs: 100_000 };
    return {
      ...rig.context,
      settings: { ...settings, timing },
      telnyx: connectTelnyx(settings, installation),
    };
  }

  test('all workers share one budget, and look-ups that can wait leave half of it', async () => {
    const before = requests();
    const askAll = (urgency) =>
      Promise.all(Array.from({ length: 30 }, () => readLog(slowWorker(), urgency, {})));
    await readLog(slowWorker(), 'can_wait', {});
    await askAll('can_wait');
    expect(requests() - before).toBe(BUDGETS.deliveries.atOnce / 2);
    await askAll('now');
    expect(requests() - before).toBe(BUDGETS.deliveries.atOnce);
    expect((await readActiveLegs(slowWorker(), 'now')).result).toBe('read');
  });

  test('after a 429 no worker asks the log until its reset, and active calls are still listed', async () => {
    rig.simulator.behaviour.apiFault = (operation) =>
      operation === 'deliveries' ? 'rate_limited' : undefined;
    const before = requests();
    for (let tries = 0; tries < 3; tries++)
      expect((await readLog(slowWorker(), 'now', {})).result).toBe('rate_limited');
    expect(requests() - before).toBe(1);
    expect((await readActiveLegs(slowWorker(), 'now')).result).toBe('read');
  });

  test('a reader that must have every page waits out a limit below our own, and is never refused', async () => {
    rig.simulator.behaviour.rateLimits = { deliveries: 3 };
    for (let page = 1; page <= 7; page++)
      await readLogPatiently(rig.context, new AbortController().signal, {}, page);
    expect(rig.simulator.record.throttled).toEqual({});
  });

  test("only this installation's texts and calls are taken from the log", async () => {
    const { neighbour, webhooks, env } = rig.simulator;
    await rig.api.send('POST', '/tenants', { id: 'acme', numbers: [CALLER_ID] });
    const text = (id, to, url) =>
      webhooks.logFailure(
        'message.received',
        { id, from: { phone_number: phone(2) }, to: [{ phone_number: to }], text: id },
        url,
      );
    const hangup = (installation) =>
      webhooks.logFailure(
        'call.hangup',
        {
          connection_id: env.TELNYX_CONNECTION_ID,
          call_control_id: installation,
          client_state: encodeMark({ installation, callId: 'c', leg: 'main', step: 'dial' }),
        },
        rig.webhookUrl,
      );
    neighbour.getsText(phone(1), 'STOP');
    neighbour.endsCall(phone(1));
    text('for a CRM that shares our number', CALLER_ID, 'https://crm.example/hook');
    text('for staging', phone(50), `https://staging.example${WEBHOOK_PATH}`);
    text('at our old address', CALLER_ID, `https://old.example${WEBHOOK_PATH}`);
    text('at no address', CALLER_ID, undefined);
    text('to a new number', phone(51), `https://ours.example${WEBHOOK_PATH}?text=1`);
    hangup('staging');
    hangup(rig.context.installation);

    const settings = { ...rig.context.settings, RINGTRUE_PUBLIC_URL: 'https://ours.example' };
    expect(await catchUpOnDeliveries({ ...rig.context, settings })).toBe(4);
    expect((await rig.sql('SELECT text FROM messages ORDER BY text')).map((row) => row.text)).toEqual([
      'at no address',
      'at our old address',
      'to a new number',
    ]);
    expect(await rig.sql('SELECT FROM do_not_call')).toEqual([]);
  });

  test('a backlog too long for one run is worked off over several', async () => {
    const { webhooks, env } = rig.simulator;
    const since = Date.now() - 3_600_000;
    await rig.sql('UPDATE reconciliation SET deliveries_read_to = $1', [new Date(since)]);
    for (let nth = 0; nth < 3000; nth++) {
      webhooks.logFailure('call.hold', { connection_id: env.TELNYX_CONNECTION_ID }, rig.webhookUrl);
      webhooks.log.at(-1).startedAt = since + nth * 1000;
    }
    let runs = 0;
    for (let done = false; !done && runs < 8; runs++) {
      await rig.sql('DELETE FROM request_budgets');
      const failAt = requests() + 8;
      rig.simulator.behaviour.apiFault = () => (requests() > failAt ? 'server_error' : undefined);
      done = await catchUpOnDeliveries(rig.context).then(
        () => true,
        () => false,
      );
    }
    expect(runs).toBeGreaterThan(1);
    expect(await rig.sql(`SELECT count(*) FROM events WHERE type = 'call.hold'`)).toEqual([{ count: 3000 }]);
  });

  test('a call whose hangup is stored while we ask for its status is no orphan', async () => {
    const { context } = rig;
    const [callId] = await admitCalls(rig, await rig.start([phone(0)], { from: [phone(60)] }));
    await recordFinding(context.db, callId, { kind: 'listed', leg: 'main', detail: 'v3:slow' });
    const client_state = encodeMark({
      installation: context.installation,
      callId,
      leg: 'main',
      step: 'dial',
    });
    let asked = 0;
    async function status() {
      asked++;
      await rig.post(webhook('call.hangup', { client_state, hangup_cause: 'user_busy' }));
      return { result: 'read', endedAt: new Date(Date.now() - 5000) };
    }
    expect(await settleOrphans({ ...context, telnyx: { ...context.telnyx, status } }, [], new Map(), 1)).toBe(
      0,
    );
    expect(asked).toBe(1);
    expect(await rig.sql(`SELECT FROM alerts WHERE kind = 'orphan'`)).toEqual([]);
  });
});
