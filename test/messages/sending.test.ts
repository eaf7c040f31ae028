import { queueTexts } from '../../src/messages/outgoing';
import { withRig } from '../support/rig';

test('a key is queued once', () =>
  withRig({ roles: ['api'] }, async (rig) => {
    const text = { key: 'k', tenantId: 'default', from: '+12025550100', to: '+12025550101', text: 'Hi' };
    await queueTexts(rig.context.db, [text, text]);
    expect(await rig.sql('SELECT FROM outgoing_texts')).toHaveLength(1);
  }));
