import fc from 'fast-check';
import { fingerprintOf, pairDuplicates } from '../../src/messages/suspected-duplicates';
import { readEvent } from '../../src/telnyx/events';
import { inbound } from './texting';

describe('suspected duplicates', () => {
  const print = (id, secs, fingerprint = 'a') => ({ id, fingerprint, at: new Date(secs * 1000) });

  test('a duplicate is nobody’s first, so a text every 50 s is charged every other time', () => {
    const firsts = pairDuplicates(
      [print('1', 0), print('2', 50), print('3', 100), print('4', 160), print('5', 1, 'b')],
      new Map(),
    );
    expect(Object.fromEntries(firsts)).toEqual({ 2: '1', 4: '3' });
  });

  test('no two originals are alike within 60 s, and each duplicate has such an original', () =>
    fc.assert(
      fc.property(fc.array(fc.tuple(fc.nat(300), fc.constantFrom('a', 'b'))), (given) => {
        const prints = given.map(([secs, fingerprint], index) => print(String(index), secs, fingerprint));
        const firsts = pairDuplicates(prints, new Map());
        const originals = prints.filter(({ id }) => !firsts.has(id));
        for (const one of prints) {
          const near = originals.filter(
            (other) => other.fingerprint === one.fingerprint && Math.abs(other.at - one.at) <= 60_000,
          );
          if (firsts.has(one.id)) expect(near.map(({ id }) => id)).toContain(firsts.get(one.id));
          else expect(near).toEqual([one]);
        }
      }),
      { seed: 1 },
    ));

  test('two photos with no caption differ', () => {
    const photo = (sha256) => fingerprintOf({ from: 'a', to: 'b', text: '', media: [{ sha256 }] });
    expect(photo('1')).not.toBe(photo('2'));
  });
});

describe('reading message.received', () => {
  const read = (event) => readEvent(Buffer.from(JSON.stringify(event)), 'installation');

  test.each(['+12025550143', '12025550143', '2025550143', '(202) 555-0143'])(
    'the sender %s is put in E.164',
    (from) => {
      const event = read(inbound({ id: 'm1', from, to: '+12025550100', text: 'Hi' }));
      expect(event).toMatchObject({ key: 'message:m1', text: { from: '+12025550143' } });
    },
  );

  test('no payload is refused for its shape', () => {
    const fields = [
      'id',
      'from',
      'to',
      'text',
      'media',
      'parts',
      'cost',
      'received_at',
      'errors',
      'autoresponse_type',
    ];
    const { data } = inbound({ from: '', to: '', text: '' });
    fc.assert(
      fc.property(fc.dictionary(fc.constantFrom(...fields), fc.jsonValue()), (payload) => {
        const { text } = read({ data: { ...data, payload } });
        expect(text).toMatchObject({
          id: expect.stringMatching(/./s),
          from: expect.any(String),
          to: expect.any(String),
        });
        expect(text.parts).toBeGreaterThan(0);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
