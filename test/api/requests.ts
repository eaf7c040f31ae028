/** A bare request to the API. A body that is not a string or bytes is sent as JSON. */
export async function request(rig, method, path, { key = rig.endpoint.key, body, headers = {} } = {}) {
  const response = await fetch(`${rig.endpoint.url}/v1${path}`, {
    method,
    headers: { ...(key && { authorization: `Bearer ${key}` }), ...headers },
    body: typeof body === 'object' && !Buffer.isBuffer(body) ? JSON.stringify(body) : body,
  });
  const bytes = Buffer.from(await response.arrayBuffer());
  const text = bytes.toString();
  const json = response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : undefined;
  return { status: response.status, headers: response.headers, text, json };
}

export const DRAFT = {
  name: 'Water',
  from: ['+12025550100'],
  country: 'US',
  calling_hours: 'any',
  message: 'The water is off until noon.',
};
