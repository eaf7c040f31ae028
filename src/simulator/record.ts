import type { Callee } from './callee';

// What really happened, kept apart from anything that was sent. Times are real milliseconds since the epoch.

export interface SpeechRecord {
  /** The text, or the audio's address. */
  content: string;
  startedAt: number;
  completed: boolean;
  /** An event said that it had completed. Inside a gather, none may. */
  completionShown: boolean;
}

export interface LegRecord {
  controlId: string;
  from: string;
  to: string;
  /** As given when the leg was made. */
  clientState: string | null;
  /** The control id of the leg that was transferred to this one. */
  transferOf: string | null;
  callee: Callee['is'];
  timeLimitSecs: number;
  startedAt: number;
  answeredAt: number | null;
  beepAt: number | null;
  endedAt: number | null;
  cause: string | null;
  endedBy: 'caller' | 'callee' | 'unknown' | null;
  speeches: SpeechRecord[];
  keys: string[];
  /** The types of its events that were neither delivered nor logged. */
  vanished: string[];
}

export interface CarrierRecord {
  legs: LegRecord[];
  /** The most legs that were ever up or ringing at once. */
  peakLive: number;
  /** API requests, by operation. */
  requests: Record<string, number>;
  webhooks: { made: number; dropped: number; repeated: number; heldBack: number };
}

export function emptyRecord(): CarrierRecord {
  return { legs: [], peakLive: 0, requests: {}, webhooks: { made: 0, dropped: 0, repeated: 0, heldBack: 0 } };
}
