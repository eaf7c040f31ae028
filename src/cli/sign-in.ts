import type { Me, NewKey } from '../api/routes/keys';
import { apiClient } from './api-client';
import type { Endpoint } from './endpoint';

/** The link is shown on a screen, so the key in it does not last. */
const SIGN_IN_MS = 12 * 3_600_000;

/** A link that opens the console signed in. Only the operator can make keys, so a tenant's link holds the tenant's own. */
export async function signInLink(endpoint: Endpoint): Promise<string> {
  const api = apiClient(endpoint);
  const request = { name: 'console', expires_at: new Date(Date.now() + SIGN_IN_MS) };
  const { tenant } = await api.get<Me>('/me');
  const key = tenant ? endpoint.key : (await api.send<NewKey>('POST', '/keys', request)).secret;
  return `${endpoint.url}/#key=${key}`;
}
