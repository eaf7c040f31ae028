import type { Resolver } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { Refusal } from '../platform/errors';

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

/** False for loopback, private, link-local and every other special range, and for IPv6 that wraps an IPv4 address. */
export function isPublicAddress(address: string): boolean {
  const parsed = ipaddr.parse(address);
  return parsed.range() === 'unicast' && (parsed.kind() === 'ipv4' || parsed.match(GLOBAL_IPV6));
}

const refusalOf = (host: string): Refusal =>
  new Refusal(
    `${host} is a private or loopback address. Use a public one, or have the operator set RINGTRUE_ALLOW_PRIVATE_WEBHOOKS=true.`,
  );

/** Refuses what can be seen to be private without DNS. */
export function checkPublicHost(url: URL): void {
  const host = url.hostname.replace(/^\[|\]$/g, '');
  if (isIP(host) ? !isPublicAddress(host) : /(^|\.)localhost\.?$/.test(host)) throw refusalOf(host);
}

/**
 * Resolves a name for a socket, which then connects to the very addresses that were checked. It asks DNS directly:
 * the system's lookup runs on a few shared threads, which one tenant's silent name server could fill.
 */
export function publicLookup(resolver: Resolver): LookupFunction {
  async function resolve(name: string): Promise<string[]> {
    const answers = await Promise.allSettled([resolver.resolve4(name), resolver.resolve6(name)]);
    const addresses = answers.flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : []));
    if (addresses.length === 0) throw new Error(`DNS gave no address for ${name}`);
    if (!addresses.every(isPublicAddress)) throw refusalOf(name);
    return addresses;
  }
  return (name, _options, done) => {
    resolve(name).then(
      (addresses) =>
        done(
          null,
          addresses.map((address) => ({ address, family: isIP(address) })),
        ),
      (error: Error) => done(error, []),
    );
  };
}
