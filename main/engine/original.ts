import { InputError } from '../../shared/problems.ts';
import type { Contents } from '../models/contents.ts';
import { type OpenInput, openInput, withoutLog } from './open-input.ts';
import type { TraceData } from './trace-data.ts';

/** The dump that a trace was made from, opened when an object's contents are first wanted. */
export class Original {
  private readonly data: TraceData;
  private input?: OpenInput;
  private opened?: Contents | null;

  constructor(data: TraceData) {
    this.data = data;
  }

  /** Null if the format has none. Throws an InputError if the dump has gone or changed. */
  contents(): Contents | null {
    if (this.opened !== undefined) {
      this.input?.checkUnchanged();
      return this.opened;
    }
    this.close();
    // The log of a program that still runs goes on changing, and has no part in the contents.
    this.input = openInput({ ...this.data.rows('origin')[0].request, eventlog: undefined });
    if (withoutLog(this.input.tracePath) !== withoutLog(this.data.file.path))
      throw new InputError('it has changed since it was analysed.');
    return (this.opened = this.input.snapshot.contents?.(this.data) ?? null);
  }

  close(): void {
    this.input?.close();
    this.input = undefined;
  }
}
