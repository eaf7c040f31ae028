import { phones } from '../support/phones';
import { withRig } from '../support/rig';

test('disconnected numbers and our own hangups on machines count towards the surcharge warnings', () => {
  const disconnected = phones(12);
  const callee = (to) => ({
    is: disconnected.includes(to) ? 'invalid' : 'machine',
    ringSecs: 1,
    verdictSecs: 2,
  });
  return withRig({ env: { RINGTRUE_MAX_CHANNELS: '20' }, behaviour: { callee } }, async (rig) => {
    const { totals, warnings } = await rig.finished(await rig.start(phones(66), { voicemail: false }));
    expect(totals).toMatchObject({ dials: 66, abandoned: 12, disconnected: 12, short_on_machines: 54 });
    expect(warnings).toEqual([
      expect.stringContaining('We hung up on a machine in 54 of these 54.'),
      expect.stringMatching(/^18% of calls .* disconnected numbers too, and they are 12 of these 12/),
    ]);
  });
});
