import { crypto_sign_BYTES, crypto_sign_verify_detached } from 'sodium-native';
import { Refusal } from '../platform/errors';

const TOLERANCE_SECS = 300;

export function readPublicKey(base64: string): Buffer {
  if (!/^[A-Za-z0-9+/]{43}=?$/.test(base64)) {
    throw new Refusal(
      'TELNYX_PUBLIC_KEY must be the base64 of 32 bytes. Copy it from Keys & Credentials in the Telnyx portal.',
    );
  }
  return Buffer.from(base64, 'base64');
}

export type SignatureCheck = 'valid' | 'bad_timestamp' | 'bad_signature';

/** libsodium checks Ed25519 in less time than it takes to hand the work to another thread. */
export function checkSignature(
  key: Buffer,
  headers: Record<string, string | string[] | undefined>,
  body: Buffer,
): SignatureCheck {
  const timestamp = String(headers['telnyx-timestamp']);
  if (!/^\d{1,12}$/.test(timestamp) || Math.abs(Date.now() / 1000 - Number(timestamp)) > TOLERANCE_SECS) {
    return 'bad_timestamp';
  }
  const signature = Buffer.from(String(headers['telnyx-signature-ed25519']), 'base64');
  const signed = Buffer.concat([Buffer.from(`${timestamp}|`), body]);
  return signature.length === crypto_sign_BYTES && crypto_sign_verify_detached(signature, signed, key)
    ? 'valid'
    : 'bad_signature';
}
