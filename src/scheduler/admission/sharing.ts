/** A campaign that is ready to call, or all of a tenant's other calls. */
export interface Claimant {
  campaignId: string | null;
  tenantId: string;
  live: number;
  /** Channels kept for transfers, for as long as it has a call up. */
  reserved: number;
  maxChannels: number | null;
  tenantMaxChannels: number | null;
  urgent: boolean;
  /** The most calls that it would start. */
  wants: number;
  lastAdmittedAt: number;
  tenantLastAdmittedAt: number;
}

export const channelsOf = ({ live, reserved }: Pick<Claimant, 'live' | 'reserved'>): number =>
  live > 0 ? live + reserved : 0;

/**
 * How many calls each campaign may start now, `most` in all. Free channels go one by one to the tenant that has the
 * fewest, and within it to an urgent campaign, else to the one that has the fewest. Ties go to the longest wait.
 */
export function shareChannels(
  claimants: Claimant[],
  accountLimit: number,
  most: number,
): Map<string, number> {
  const claims = claimants.filter(({ wants }) => wants > 0).map((claim) => ({ ...claim }));
  const byTenant = new Map<string, number>();
  const ofTenant = ({ tenantId }: Claimant): number => byTenant.get(tenantId) ?? 0;
  for (const claim of claimants) byTenant.set(claim.tenantId, ofTenant(claim) + channelsOf(claim));
  let inUse = claimants.reduce((sum, claim) => sum + channelsOf(claim), 0);

  const costOf = (claim: Claimant): number => (claim.live > 0 ? 1 : 1 + claim.reserved);
  const tenantLimit = (claim: Claimant): number =>
    Math.min(accountLimit, claim.tenantMaxChannels ?? Infinity);
  const underOwnLimit = (claim: Claimant): boolean =>
    channelsOf(claim) + costOf(claim) <= Math.min(tenantLimit(claim), claim.maxChannels ?? Infinity);
  const firstInTenant = (a: Claimant, b: Claimant): number =>
    Number(b.urgent) - Number(a.urgent) ||
    channelsOf(a) - channelsOf(b) ||
    a.lastAdmittedAt - b.lastAdmittedAt;

  const shares = new Map<string, number>();
  for (let given = 0; given < most; given++) {
    const hungry = claims.filter((claim) => claim.wants > 0 && underOwnLimit(claim)).sort(firstInTenant);
    const [next] = hungry
      .filter((claim) => claim === hungry.find(({ tenantId }) => tenantId === claim.tenantId))
      .filter((claim) => ofTenant(claim) + costOf(claim) <= tenantLimit(claim))
      .sort((a, b) => ofTenant(a) - ofTenant(b) || a.tenantLastAdmittedAt - b.tenantLastAdmittedAt);
    // One that needs several channels at once keeps its turn, or those that need one would starve it.
    if (!next?.campaignId || inUse + costOf(next) > accountLimit) break;
    inUse += costOf(next);
    byTenant.set(next.tenantId, ofTenant(next) + costOf(next));
    next.live++;
    next.wants--;
    shares.set(next.campaignId, (shares.get(next.campaignId) ?? 0) + 1);
  }
  return shares;
}
