import type { FormReport } from '../../../api/routes/forms';
import { isRefusal, send } from '../../data/client';
import { formPath } from './draft';
import { randomName, type Values } from './model/values';

const PAUSE_MS = 300;
const RETRY_MS = 3000;

let sending: Promise<void> = Promise.resolve();

/** A page that has been left may still be saving. Whoever opens a draft waits for that. */
export const savesEnded = (): Promise<void> => sending.catch(() => undefined);

export const writtenOf = (values: Values) => ({ name: values.name.slice(0, 200), content: values });

/** Saves a form as it is typed: one request at a time, always with the latest values, until they are saved. */
export class Saver {
  /** Why the last try failed. */
  error: Error | null = null;
  onChange = (): void => undefined;
  private latest = '';
  private saved = '';
  private timer: ReturnType<typeof setTimeout> | undefined;
  private readonly editor = randomName();

  constructor(
    private form: FormReport,
    private readonly onSaved: (form: FormReport) => void,
  ) {}

  begin(values: Values): void {
    this.latest = this.saved = JSON.stringify(values);
  }

  get isSaved(): boolean {
    return this.latest === this.saved;
  }

  note(values: Values): void {
    this.latest = JSON.stringify(values);
    if (!this.isSaved) this.saveIn(PAUSE_MS);
    this.onChange();
  }

  /** Ends once all that was noted is saved, and fails if it cannot be. */
  flush(): Promise<void> {
    return (sending = sending.catch(() => undefined).then(() => this.save()));
  }

  private saveIn(ms: number): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.flush().catch(() => undefined);
    }, ms);
  }

  private async save(): Promise<void> {
    if (this.isSaved && !this.error) return;
    const [sent, { editor }, { id, revision }] = [this.latest, this, this.form];
    try {
      this.form = await send<FormReport>('PUT', formPath(id), {
        ...writtenOf(JSON.parse(sent)),
        revision,
        editor,
      });
      [this.saved, this.error] = [sent, null];
      this.onSaved(this.form);
    } catch (error) {
      this.error = error as Error;
      if (!isRefusal(this.error)) this.saveIn(RETRY_MS);
      throw error;
    } finally {
      this.onChange();
    }
  }
}
