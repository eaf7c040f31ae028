import { NO_WEBHOOK_FAULTS } from '../../src/simulator/faults';
import { phones } from '../support/phones';
import { withRig } from '../support/rig';

test(
  '200 contacts on 5 channels, with webhooks repeated and reordered, are dialed once and reported truly',
  () =>
    withRig(
      {
        seed: 7,
        timeScale: 40,
        behaviour: { webhookFaults: { ...NO_WEBHOOK_FAULTS, repeat: 0.2, reorder: 0.2 } },
      },
      async (rig) => {
        await rig.sql('UPDATE rates SET per_minute = 60000, first_secs = 1, next_secs = 1');
        const keys = { 1: { record: 'yes', say: 'Thank you.' }, 9: { opt_out: true } };
        const id = await rig.start(phones(200), { keys, voicemail: 'The water is off.' });
        const { totals } = await rig.finished(id, 240_000);

        const { legs, peakLive, webhooks } = rig.simulator.record;
        expect(legs.map((leg) => leg.to).sort()).toEqual(phones(200).sort());
        expect(peakLive).toBe(5);
        expect(Math.min(webhooks.repeated, webhooks.heldBack)).toBeGreaterThan(webhooks.made * 0.15);
        expect(await rig.differences()).toEqual([]);
        expect(totals).toMatchObject({ contacts: 200, remaining: 0, dials: 200, live: 0 });
        const [books] = await rig.sql(
          'SELECT balance, (SELECT sum(price) FROM calls) AS charged, (SELECT count(*) FROM ledger_holds) AS holds FROM wallets',
        );
        expect(books).toEqual({ balance: -books.charged, charged: books.charged, holds: 0 });
      },
    ),
  300_000,
);
