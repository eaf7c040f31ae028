import { SegmentedMessage } from 'sms-segments-calculator';

/** The longest text that Telnyx sends. */
export const MAX_PARTS = 10;

/** How many SMS a text is split into, and is charged as. */
export function partsOf(text: string): number {
  return new SegmentedMessage(text).segmentsCount;
}
