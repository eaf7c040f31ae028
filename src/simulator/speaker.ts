import type { Leg } from './leg';
import type { SpeechRecord } from './record';

export interface Utterance {
  kind: 'speak' | 'playback';
  content: string;
  voice?: string | undefined;
  /** Null for audio that cannot be fetched. */
  secs: number | null;
  gather?: { validDigits: string; timeoutSecs: number };
}

interface Playing {
  utterance: Utterance;
  record: SpeechRecord;
  sounding: boolean;
}

/** What is said on one leg, one utterance after another, and how the callee reacts to it. */
export class Speaker {
  private readonly queue: Utterance[] = [];
  private playing: Playing | undefined;
  private turns = 0;

  constructor(private readonly leg: Leg) {
    leg.onEnd.push(() => this.cutShort());
  }

  say(utterance: Utterance): void {
    this.queue.push(utterance);
    if (!this.playing) this.next();
  }

  private next(): void {
    const { leg } = this;
    const utterance = this.queue.shift();
    this.playing = undefined;
    if (!utterance) return;
    if (utterance.secs === null) {
      leg.emit('call.playback.ended', {
        media_url: utterance.content,
        overlay: false,
        status: 'file_not_found',
      });
      if (utterance.gather)
        leg.emit('call.gather.ended', { ...leg.parties, digits: '', status: 'cancelled' });
      return this.next();
    }

    const record = {
      content: utterance.content,
      voice: utterance.voice,
      startedAt: Date.now(),
      completed: false,
      completionShown: false,
    };
    const playing = (this.playing = { utterance, record, sounding: true });
    leg.record.speeches.push(record);
    if (this.reportsSound(utterance)) leg.emit(`call.${utterance.kind}.started`, {});
    this.later(playing, utterance.secs, () => {
      record.completed = true;
      this.endSound(playing, 'completed');
      if (utterance.gather)
        this.later(playing, utterance.gather.timeoutSecs, () => this.endGather(playing, '', 'timeout'));
      else this.next();
    });
    if (leg.callee.is === 'person') this.react(playing, utterance.secs);
  }

  private react(playing: Playing, secs: number): void {
    const { leg } = this;
    const { gather } = playing.utterance;
    const turn = this.turns++;
    if (turn === 0 && leg.callee.hangsUpAt !== null)
      return leg.after(secs * leg.callee.hangsUpAt, () => leg.putDown());

    const press = leg.callee.presses[turn] ?? '';
    const digit =
      typeof press === 'string' ? press : gather?.validDigits[Math.floor(press * gather.validDigits.length)];
    if (!digit || !(gather || leg.world.behaviour.quirks.keysOutsideGather)) return;
    // Odd keys cut the prompt short; even ones come after it.
    this.later(playing, gather && Number(digit) % 2 === 0 ? secs + 1 : secs * 0.8, () => {
      leg.record.keys.push(digit);
      leg.emit('call.dtmf.received', { ...leg.parties, digit });
      if (gather) this.endGather(playing, digit, gather.validDigits.includes(digit) ? 'valid' : 'invalid');
    });
  }

  private later(playing: Playing, secs: number, action: () => void): void {
    this.leg.after(secs, () => this.playing === playing && action());
  }

  private reportsSound({ kind, gather }: Utterance): boolean {
    return kind === 'playback' || !gather || this.leg.world.behaviour.quirks.speakEventsInGather;
  }

  private endSound(playing: Playing, status: 'completed' | 'call_hangup'): void {
    if (playing.sounding && this.reportsSound(playing.utterance)) {
      this.leg.emit(`call.${playing.utterance.kind}.ended`, { status });
      playing.record.completionShown = status === 'completed';
    }
    playing.sounding = false;
  }

  private endGather(
    playing: Playing,
    digits: string,
    status: 'valid' | 'invalid' | 'timeout' | 'call_hangup',
  ): void {
    if (playing.sounding && playing.utterance.kind === 'playback')
      this.leg.emit('call.playback.ended', { status: 'cancelled' });
    if (status === 'timeout') playing.record.completionShown = true;
    this.leg.emit('call.gather.ended', { ...this.leg.parties, digits, status });
    this.next();
  }

  private cutShort(): void {
    const { playing } = this;
    this.queue.length = 0;
    if (!playing || !this.leg.world.behaviour.quirks.speechEndAfterHangup) return;
    this.endSound(playing, 'call_hangup');
    if (playing.utterance.gather) this.endGather(playing, '', 'call_hangup');
  }
}
