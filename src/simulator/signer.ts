import { createHash, createPrivateKey, createPublicKey, sign } from 'node:crypto';

export interface Signer {
  /** As the Telnyx portal shows it. */
  publicKey: string;
  headersFor(body: string | Buffer, timestamp?: number | string): Record<string, string>;
}

const PKCS8_ED25519_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

/** The same secret gives the same key pair, so that a restarted simulator keeps its public key. */
export function signerFrom(secret: string): Signer {
  const raw = createHash('sha256').update(`signing key|${secret}`).digest();
  const privateKey = createPrivateKey({
    key: Buffer.concat([PKCS8_ED25519_PREFIX, raw]),
    format: 'der',
    type: 'pkcs8',
  });
  return {
    publicKey: createPublicKey(privateKey)
      .export({ format: 'der', type: 'spki' })
      .subarray(-32)
      .toString('base64'),
    headersFor: (body, timestamp = Math.floor(Date.now() / 1000)) => ({
      'content-type': 'application/json',
      'telnyx-timestamp': String(timestamp),
      'telnyx-signature-ed25519': sign(
        null,
        Buffer.concat([Buffer.from(`${timestamp}|`), Buffer.from(body)]),
        privateKey,
      ).toString('base64'),
    }),
  };
}
