/** The simulator's timers. They count the carrier's seconds, which pass `scale` times faster than real ones. */
export class Clock {
  private readonly timers = new Set<NodeJS.Timeout>();
  private stopped = false;

  constructor(readonly scale: number) {}

  ms(secs: number): number {
    return (secs * 1000) / this.scale;
  }

  after(secs: number, action: () => void): void {
    this.afterMs(this.ms(secs), action);
  }

  afterMs(ms: number, action: () => void): void {
    if (this.stopped) return;
    const timer = setTimeout(() => {
      this.timers.delete(timer);
      action();
    }, ms);
    this.timers.add(timer);
  }

  stop(): void {
    this.stopped = true;
    this.timers.forEach(clearTimeout);
  }
}
