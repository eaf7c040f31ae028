import { randomBytes } from 'node:crypto';

export function randomId(): string {
  return randomBytes(10).toString('hex');
}

export function randomSecret(): string {
  return randomBytes(24).toString('base64url');
}
