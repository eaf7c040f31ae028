import { randomUUID } from 'node:crypto';
import { queueTexts } from '../../src/messages/outgoing';
import { audit } from '../../src/operations/audit/audit';
import { NO_WEBHOOK_FAULTS } from '../../src/simulator/faults';
import { DOCUMENTED_TEXT_QUIRKS, textQuirks } from '../../src/simulator/text-record';
import { phone, phones } from '../support/phones';
import { startRig } from '../support/rig';
import { until } from '../support/wait';
import { newTenant, settled } from './texting';

// This installation has no RINGTRUE_PUBLIC_URL, so its sends carry no reference.
let rig, messaging, behaviour, setup;
beforeAll(async () => {
  rig = await startRig({ timeScale: 10, timing: { probeMs: 150 } });
  ({ messaging, behaviour } = rig.simulator);
  ({ setup } = messaging);
});
beforeEach(() => {
  Object.assign(messaging, { quirks: textQuirks(), statusOf: () => 'delivered' });
  behaviour.webhookFaults = NO_WEBHOOK_FAULTS;
});
afterEach(async () => expect(await audit(rig.context.db)).toEqual([]));
afterAll(() => rig.stop());

const TOLL_FREE = '+18005550100';
const CANADIAN = '+14165550101';

async function tenantWithProfile(number?) {
  const tenant = await newTenant(rig);
  if (number) await rig.sql('UPDATE tenant_numbers SET phone = $2 WHERE tenant_id = $1', [tenant.id, number]);
  const from = number ?? tenant.number;
  setup.profiles.set(from, tenant.id);
  const queue = (recipients) =>
    queueTexts(
      rig.context.db,
      recipients.map((to) => ({
        key: randomUUID(),
        tenantId: tenant.id,
        from,
        to,
        text: 'Hello.',
        kind: 'reply',
      })),
    );
  const states = async () => (await tenant.outgoing()).map(({ state }) => state);
  const reached = () =>
    messaging.record.sent
      .filter((text) => text.from === from && text.status === 'delivered')
      .map(({ to }) => to);
  return { ...tenant, from, queue, states, reached, profile: setup.profile(tenant.id) };
}

const alerts = () => rig.sql(`SELECT message FROM alerts WHERE kind = 'texts_held' AND cleared_at IS NULL`);
const probed = (tenant, times) =>
  until(
    async () =>
      (await rig.sql('SELECT FROM held_senders WHERE tenant_id = $1 AND probes >= $2', [tenant.id, times]))
        .length,
    'probes',
  );
const toggle = (set, key, on) => (on ? set.add(key) : set.delete(key));

const FAULTS = {
  bad_key: [/API key.*401 10009.*TELNYX_API_KEY/, (_tenant, on) => (behaviour.keyRevoked = on)],
  account_empty: [/out of funds.*20100.*Add funds/, (_tenant, on) => (behaviour.funded = !on)],
  messaging_disabled: [/40314.*support/, (_tenant, on) => (setup.enabled = !on)],
  spend_limit: [/429 40333.*Raise the limit/, ({ id }, on) => toggle(setup.spent, id, on)],
  profile_disabled: [/40312.*Enable it/, ({ profile }, on) => (profile.enabled = !on)],
  sender_not_set_up: [
    /40305.*messaging profile/,
    ({ from, id }, on) => setup.profiles.set(from, on ? null : id),
  ],
  no_10dlc: [/40010.*10DLC campaign/, ({ from }, on) => toggle(setup.unregistered, from, on)],
  toll_free_unverified: [/40329.*verification/, ({ from }, on) => toggle(setup.unregistered, from, on)],
};

test.each(Object.keys(FAULTS))(
  '%s holds the texts and alerts, and each goes once when it is mended',
  async (cause) => {
    const [words, set] = FAULTS[cause];
    const tenant = await tenantWithProfile(cause === 'toll_free_unverified' ? TOLL_FREE : undefined);
    behaviour.webhookFaults = { ...NO_WEBHOOK_FAULTS, repeat: 0.3, reorder: 0.5 };
    set(tenant, true);
    await tenant.queue(phones(30));
    await probed(tenant, 2);
    expect(await alerts()).toEqual([{ message: expect.stringMatching(words) }]);
    expect((await alerts())[0].message).not.toContain(tenant.from);
    const waiting = (await tenant.outgoing()).filter(
      (text) => text.state === 'queued' && text.cause === cause,
    );
    expect(waiting.length).toBeGreaterThanOrEqual(28);
    expect(await tenant.balance()).toBe('20.00');

    set(tenant, false);
    await settled(rig);
    expect(await tenant.states()).toEqual(Array(30).fill('delivered'));
    expect(tenant.reached().sort()).toEqual(phones(30).sort());
    expect([await tenant.balance(), await alerts()]).toEqual(['19.70', []]);
  },
);

test('a held number sends only probes, holds up no other, and gives up a reply after 4 hours', async () => {
  const [tenant, other] = [await tenantWithProfile(), await tenantWithProfile()];
  messaging.quirks.unregisteredEnds = 'sending_failed';
  setup.unregistered.add(tenant.from);
  await tenant.queue([phone(0)]);
  await probed(tenant, 0);
  await tenant.queue(phones(50, 1));
  await other.queue(phones(3));
  await until(() => other.reached().length === 3, "the other's texts");
  await rig.sql(
    "UPDATE outgoing_texts SET queued_at = now() - interval '2 days' WHERE tenant_id = $1 AND to_phone = $2",
    [tenant.id, phone(0)],
  );
  await until(async () => (await tenant.states())[0] === 'withheld', 'the reply to go stale');
  const sends = tenant.sent().length;
  const [{ probes }] = await rig.sql('SELECT probes FROM held_senders');
  expect(sends).toBeLessThanOrEqual(1 + probes);

  setup.unregistered.clear();
  await settled(rig);
  expect(await tenant.states()).toEqual(['withheld', ...Array(50).fill('delivered')]);
});

test.each([{}, DOCUMENTED_TEXT_QUIRKS])(
  'a country that is not allowed holds only its own texts (%j)',
  async (quirks) => {
    const tenant = await tenantWithProfile();
    Object.assign(messaging.quirks, quirks);
    tenant.profile.whitelisted_destinations = ['US'];
    await tenant.queue([CANADIAN]);
    await probed(tenant, 1);
    await tenant.queue(phones(25));
    await until(() => tenant.reached().length === 25, 'the texts to the US');
    expect(await alerts()).toEqual([
      { message: expect.stringMatching(/^Texts to CA .*40309.*allowed destinations/) },
    ]);

    tenant.profile.whitelisted_destinations.push('CA');
    await settled(rig);
    expect([await tenant.states(), await alerts()]).toEqual([Array(26).fill('delivered'), []]);
  },
);

test('a number that has nothing left to send loses its alert after a day', async () => {
  const tenant = await tenantWithProfile();
  tenant.profile.enabled = false;
  await tenant.queue([phone(900)]);
  await probed(tenant, 0);
  await tenant.api.send('POST', '/do-not-call', { phones: [phone(900)] });
  await settled(rig);
  expect(await alerts()).toHaveLength(1);
  await rig.sql("UPDATE held_senders SET tried_at = now() - interval '25 hours'");
  await until(async () => (await alerts()).length === 0, 'the alert to clear');
});

test("a text that the recipient's network turns away for its rate is sent again, and charged once", async () => {
  const tenant = await tenantWithProfile();
  const ends = ['t_mobile_limit'];
  messaging.statusOf = () => ends.pop() ?? 'delivered';
  await tenant.queue([phone(0)]);
  await until(async () => (await tenant.outgoing())[0].cause === 'rate_limited', 'the report');
  await rig.sql("UPDATE outgoing_texts SET due_at = due_at - interval '1 minute' WHERE tenant_id = $1", [
    tenant.id,
  ]);
  await settled(rig);
  expect(tenant.sent().map(({ status }) => status)).toEqual(['delivery_failed', 'delivered']);
  expect([await tenant.states(), await tenant.balance()]).toEqual([['delivered'], '19.99']);
});

test('with no reference, the lost replies of equal texts are matched by their words, one report each', async () => {
  const tenant = await tenantWithProfile();
  behaviour.apiFault = (operation) => (operation === 'send_message' ? 'lost_reply' : undefined);
  await tenant.queue([phone(0), phone(0), phone(0)]);
  await settled(rig);
  behaviour.apiFault = undefined;
  expect(await tenant.states()).toEqual(Array(3).fill('delivered'));
});
