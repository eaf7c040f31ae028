/** A campaign with calls up or waiting to be made, or a tenant's calls that belong to no campaign. */
export interface Claimant {
  campaignId: string | null;
  tenantId: string;
  live: number;
  /** Channels kept for transfers, for as long as it has a call up. */
  reserved: number;
  maxChannels: number | null;
  tenantMaxChannels: number | null;
  urgent: boolean;
  wantsChannels: boolean;
  lastAdmittedAt: number;
  tenantLastAdmittedAt: number;
}

export const channelsOf = ({ live, reserved }: Pick<Claimant, 'live' | 'reserved'>): number =>
  live > 0 ? live + reserved : 0;

export interface Share {
  calls: number;
  /** Another campaign to which a free channel is due. */
  nextUp?: string | undefined;
}

/**
 * How many calls a campaign may start now, up to `wanted`. Free channels go one by one to the tenant that has the
 * fewest, and within it to an urgent campaign, else to the one that has the fewest. Ties go to the longest wait.
 */
export function channelShare(
  claimants: Claimant[],
  accountLimit: number,
  campaignId: string,
  wanted: number,
): Share {
  const claims = claimants
    .filter((claim) => claim.wantsChannels || claim.campaignId === campaignId)
    .map((claim) => ({ ...claim }));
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

  const share: Share = { calls: 0 };
  while (share.calls < wanted) {
    const hungry = claims.filter(underOwnLimit).sort(firstInTenant);
    const [next] = hungry
      .filter((claim) => claim === hungry.find(({ tenantId }) => tenantId === claim.tenantId))
      .filter((claim) => ofTenant(claim) + costOf(claim) <= tenantLimit(claim))
      .sort((a, b) => ofTenant(a) - ofTenant(b) || a.tenantLastAdmittedAt - b.tenantLastAdmittedAt);
    // One that needs several channels at once keeps its turn, or those that need one would starve it.
    if (!next || inUse + costOf(next) > accountLimit) break;
    inUse += costOf(next);
    byTenant.set(next.tenantId, ofTenant(next) + costOf(next));
    next.live++;
    if (next.campaignId === campaignId) share.calls++;
    else share.nextUp ??= next.campaignId ?? undefined;
  }
  return share;
}
