import { inbound } from '../messages/texting';
import { CALLER_ID } from '../support/phones';
import { startRig } from '../support/rig';
import { until } from '../support/wait';
import { request } from './requests';

let rig;
beforeAll(async () => (rig = await startRig()));
afterAll(() => rig.stop());

test('texts are found by any spelling of their sender, or by its short code', async () => {
  for (const from of ['+12025550143', '+12025550144', '55501'])
    await rig.post(inbound({ from, to: CALLER_ID, text: 'Hello' }));
  const found = async (from?) => (await rig.api.list('/messages', { from })).map((text) => text.from);
  await until(async () => (await found()).length === 3, 'the texts');
  for (const spelling of ['(202) 555-0143', '+1 202 555 0143', ' 12025550143'])
    expect(await found(spelling)).toEqual(['+12025550143']);
  expect(await found('55501')).toEqual(['55501']);
});

test('a spelling that fits two countries pages through the entries of both, newest first', async () => {
  const [london, maine] = ['+442079460123', '+12079460123'];
  for (const phone of [maine, london, '+12025550145'])
    await rig.api.send('POST', '/do-not-call', { phones: [phone] });
  const query = { phone: '207 946 0123', limit: 1 };
  const first = await rig.api.get('/do-not-call', query);
  expect(first.data).toMatchObject([{ phone: london }]);
  expect(await rig.api.get('/do-not-call', { ...query, cursor: first.next_cursor })).toMatchObject({
    data: [{ phone: maine }],
    next_cursor: null,
  });
});

test('an export with a filter that is no number is refused before its first line', async () => {
  const { status, json } = await request(rig, 'GET', '/do-not-call/export?phone=ann');
  expect([status, json.detail]).toEqual([422, expect.stringContaining('the whole number')]);
});
