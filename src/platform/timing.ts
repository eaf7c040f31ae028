/** Every deadline of the product, in milliseconds. */
export interface Timing {
  /** One of the carrier's seconds: the unit of ring times, time limits and speech. */
  carrierSecondMs: number;
  /** Allowance for the network and for queues, added to whatever the carrier is expected to take. */
  marginMs: number;
  /** The hard deadline of one request to the carrier. */
  requestMs: number;
  /** How long after its first send a command may be resent; half of the carrier's `command_id` window. */
  resendWindowMs: number;
  resendPauseMs: number;
  /** How long a person may wait in silence for the detection verdict. */
  verdictMs: number;
  /** The pause between look-ups of a call that the carrier says nothing about. */
  inquiryMs: number;
  /** How long a settled call's missing events are waited for. */
  lateEventsMs: number;
  /** How long a contact waits for the final report on its text. */
  reportMs: number;
  /** The pause between probes while the carrier refuses our dials or is silent. */
  probeMs: number;
  /** How long dials may go without any webhook before dialing stops. */
  silenceMs: number;
  watchMs: number;
  reconcileMs: number;
}

/** The deadlines for a carrier whose clock runs `scale` times faster. Our own latency does not shrink, hence the floors. */
export function timingAt(scale: number): Timing {
  const scaled = (ms: number, floorMs: number): number => Math.max(ms / scale, floorMs);
  return {
    carrierSecondMs: 1000 / scale,
    marginMs: scaled(10_000, 3000),
    requestMs: scaled(5000, 2000),
    resendWindowMs: 30_000 / scale,
    resendPauseMs: scaled(1000, 100),
    verdictMs: scaled(7000, 1500),
    inquiryMs: scaled(5000, 1000),
    lateEventsMs: scaled(45_000, 4000),
    reportMs: scaled(120_000, 6000),
    probeMs: scaled(30_000, 1500),
    silenceMs: scaled(10_000, 3000),
    watchMs: scaled(2000, 500),
    reconcileMs: scaled(60_000, 5000),
  };
}
