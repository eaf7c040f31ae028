import { audit } from '../../src/operations/audit/audit';
import { draft, planOf, start } from '../campaigns/drafts';
import { phones } from '../support/phones';
import { LISTENER, startRig } from '../support/rig';
import { until } from '../support/wait';

/** A rig whose people listen unless `parts` says otherwise, with numbers that no other test of the file has. */
export async function startListRig(env = {}) {
  const parts = new Map();
  const rig = await startRig({
    timeScale: 40,
    timing: { probeMs: 200 },
    env: {
      RINGTRUE_MAX_CHANNELS: '40',
      RINGTRUE_DAILY_CALLS_PER_NUMBER: '20',
      RINGTRUE_ALLOW_PRIVATE_WEBHOOKS: 'true',
      ...env,
    },
    behaviour: { everyCallee: LISTENER, callee: (to, attempt) => parts.get(to)?.(attempt) },
  });
  let used = 0;
  const legsTo = (phone) => rig.simulator.record.legs.filter(({ to }) => to === phone);
  return Object.assign(rig, {
    parts,
    legsTo,
    fresh: (count) => phones(count, (used += count) - count),
    heard: (phone) => legsTo(phone).flatMap(({ speeches }) => speeches[0]?.content ?? []),
    rows: (id) => rig.api.list(`/campaigns/${id}/contacts`),
    rung: (phone, times = 1) => until(() => legsTo(phone).length >= times, `call ${times} to ${phone}`),

    /** Plans and starts a file, and checks that the plan foretold what the start did. */
    async send(file, definition, options = {}) {
      const id = await draft(rig, file, definition);
      const plan = await planOf(rig, id);
      const started = await start(rig, id, options);
      expect(plan.update).toEqual(started.update);
      return started;
    },
    async close() {
      const findings = await audit(rig.context.db).finally(rig.stop);
      expect(findings).toEqual([]);
    },
  });
}

export const csv = (...rows) => `${rows.map((row) => [row].flat().join(',')).join('\n')}\n`;
export const counts = (given) => ({ added: 0, withdrawn: 0, changed: 0, told_again: 0, ...given });
