import { askSimulator } from '../../src/api/routes/pretend-phone';

test.each(['https://api.telnyx.com/v2', 'https://api.telnyx.eu/v2'])(
  'against %s there is no pretend phone, and nothing is sent',
  async (url) => {
    const realFetch = globalThis.fetch;
    const asked = [];
    globalThis.fetch = async (address) => (asked.push(address), new Response('{}'));
    const settings = { TELNYX_BASE_URL: url, TELNYX_API_KEY: 'KEY' };
    const failure = await askSimulator(settings, '+14155550123', { action: 'answer' }).catch(
      (error) => error,
    );
    globalThis.fetch = realFetch;
    expect([failure.kind, asked]).toEqual(['not_found', []]);
  },
);
