import type { ProfileBuilder } from '../common/profile/builder.ts';
import { type Fields, fieldsOf, textOf } from '../common/profile/json.ts';
import { withoutArguments } from '../common/profile/shared-names.ts';
import type { StampClock } from './stamps.ts';

/** A trace's threads and its clock, which all of its parts share. */
export class TraceContext {
  readonly builder: ProfileBuilder;
  /** The earliest and the latest time so far. */
  origin = Infinity;
  latest = -Infinity;
  private readonly clock: StampClock;
  private readonly threadNames = new Map<number, string>();
  private readonly processNames = new Map<string, string>();
  private last: { pid: unknown; tid: unknown; thread: number } | null = null;

  constructor(builder: ProfileBuilder, clock: StampClock) {
    this.clock = clock;
    this.builder = builder;
  }

  /** From microseconds in the file to nanoseconds, or NaN. */
  time(stamp: unknown): number {
    const time = this.clock.nanoseconds(stamp);
    if (time < this.origin) this.origin = time;
    if (time > this.latest) this.latest = time;
    return time;
  }

  thread({ pid, tid }: Fields): number {
    if (this.last && this.last.pid === pid && this.last.tid === tid) return this.last.thread;
    const thread = this.builder.thread(textOf(tid) || '0', null, textOf(pid) || null);
    this.last = { pid, tid, thread };
    return thread;
  }

  addMetadata(event: Fields): void {
    const name = textOf(fieldsOf(event.args).name);
    const about = textOf(event.name).trim();
    if (about === 'thread_name') this.threadNames.set(this.thread(event), name);
    else if (about === 'process_name') this.processNames.set(textOf(event.pid), name);
  }

  /** Names can come after a thread's events. The process's is added where the thread's own is not enough. */
  labelThreads(): void {
    const threads = this.builder.threads.values;
    const namesakes = Map.groupBy(threads, (_, thread) => this.threadNames.get(thread) ?? '');
    for (const [name, own] of namesakes) {
      const isClear = name !== '' && own.every(({ process }) => process === own[0].process);
      for (const record of own) {
        const process = isClear ? '' : this.processNames.get(record.process ?? '');
        const labelIn = (host = ''): string | null => [name, host].filter(Boolean).join(' in ') || null;
        record.label = labelIn(process);
        if (process && withoutArguments(process) !== process)
          record.redactedName = labelIn(withoutArguments(process));
      }
    }
  }
}
