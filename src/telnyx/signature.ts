import { createPublicKey, type KeyObject, verify } from 'node:crypto';
import { promisify } from 'node:util';
import { Refusal } from '../platform/errors';

const TOLERANCE_SECS = 300;
const verifyOffThread = promisify(verify);

export function readPublicKey(base64: string): KeyObject {
  const raw = Buffer.from(base64, 'base64');
  if (raw.length !== 32 || !/^[A-Za-z0-9+/]{43}=?$/.test(base64)) {
    throw new Refusal(
      'TELNYX_PUBLIC_KEY must be the base64 of 32 bytes. Copy it from Keys & Credentials in the Telnyx portal.',
    );
  }
  return createPublicKey({
    format: 'jwk',
    key: { kty: 'OKP', crv: 'Ed25519', x: raw.toString('base64url') },
  });
}

export type SignatureCheck = 'valid' | 'bad_timestamp' | 'bad_signature';

export async function checkSignature(
  key: KeyObject,
  headers: Record<string, string | string[] | undefined>,
  body: Buffer,
): Promise<SignatureCheck> {
  const timestamp = String(headers['telnyx-timestamp']);
  if (!/^\d{1,12}$/.test(timestamp) || Math.abs(Date.now() / 1000 - Number(timestamp)) > TOLERANCE_SECS) {
    return 'bad_timestamp';
  }
  const signature = Buffer.from(String(headers['telnyx-signature-ed25519']), 'base64');
  const signed = Buffer.concat([Buffer.from(`${timestamp}|`), body]);
  return (await verifyOffThread(null, signed, key, signature)) ? 'valid' : 'bad_signature';
}
