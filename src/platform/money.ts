/** Integer micro-dollars. */
export type Micros = number;

/** Reads a decimal string without floating point. Undefined if it is not one, or is finer than a micro-dollar. */
export function parseUsd(text: string): Micros | undefined {
  const match = /^(-?)(?=\.?\d)(\d{0,9})(?:\.(\d{0,6})0*)?$/.exec(text);
  if (!match) return undefined;
  const [, sign, dollars = '', fraction = ''] = match;
  return Number(`${sign}${dollars}${fraction.padEnd(6, '0')}`) || 0;
}

/** An exact decimal string, with at least two places. */
export function formatUsd(micros: Micros): string {
  const digits = String(Math.abs(micros)).padStart(7, '0');
  return `${micros < 0 ? '-' : ''}${digits.slice(0, -6)}.${digits.slice(-6).replace(/0{1,4}$/, '')}`;
}
