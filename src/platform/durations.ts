const UNIT_MS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export const DURATION = /^\d{1,5}(\.\d+)?[smhd]$/;

/** Of a text that matches DURATION, such as `10m`. */
export function durationMs(text: string): number {
  return Number(text.slice(0, -1)) * UNIT_MS[text.slice(-1) as keyof typeof UNIT_MS];
}
