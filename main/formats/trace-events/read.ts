// One pass over a trace, in either of its forms: an array of events, or an object that holds one.
import { plural } from '../../../shared/format.ts';
import { InputError } from '../../../shared/problems.ts';
import { type ByteSource, readRange } from '../../io/input-file.ts';
import type { Scanner } from '../../io/json-scanner.ts';
import { ProfileBuilder, profileFrame } from '../profile/builder.ts';
import { cutShort, type Fields, fieldsOf, numberOf, scanJson, textOf } from '../profile/json.ts';
import { sharedEventName } from '../profile/shared-names.ts';
import { INNERMOST, Slices } from '../profile/slices.ts';
import { MICROSECOND } from '../profile/units.ts';
import { TraceContext } from './context.ts';
import { CpuSamples } from './cpu-samples.ts';
import { Moments } from './moments.ts';

export class Trace {
  readonly builder = new ProfileBuilder();
  readonly context = new TraceContext(this.builder);
  readonly slices = new Slices(this.builder);
  readonly moments = new Moments();
  /** Rows of `slices` by start, callers first. */
  readonly calls: Int32Array;
  readonly firstCpuSample: number;
  private readonly cpu = new CpuSamples(this.context);
  private untimed = 0;

  constructor(file: ByteSource) {
    const { builder } = this;
    let mayStayOpen = false;
    const isWhole = scanJson(file, (scanner) => {
      if (scanner.preview(1) !== '[') return this.readObject(scanner);
      // A program that is killed cannot close the array, so the format does not ask it to.
      const tail = readRange(file, Math.max(0, file.size - 256), Math.min(256, file.size)).toString();
      const lastByte = file.size - (/[\s,]*$/.exec(tail)?.[0].length ?? 0);
      scanner.elements((event) => {
        mayStayOpen = scanner.offset >= lastByte;
        this.addEvent(fieldsOf(event));
      });
    });
    if (!isWhole && !mayStayOpen) builder.warn(cutShort(file));
    if (this.untimed > 0) builder.warn(`${plural(this.untimed, 'event')} without a time had to be left out.`);
    this.firstCpuSample = this.cpu.finish();
    this.context.labelThreads();
    this.calls = this.slices.resolve();
    if (this.context.origin === Infinity)
      throw new InputError(
        `it is a trace without any timed events. ${isWhole ? 'Record it again.' : cutShort(file)}`,
      );
  }

  private readObject(scanner: Scanner): void {
    for (const key of scanner.keys()) {
      const opening = scanner.preview(1);
      if (key === 'traceEvents') scanner.elements((event) => this.addEvent(fieldsOf(event)));
      else if (key === 'samples' && opening === '[')
        scanner.elements((sample) => this.cpu.addSample(fieldsOf(sample)));
      else if (key === 'stackFrames' && opening === '{')
        for (const id of scanner.keys()) this.cpu.addStackFrame(textOf(id), fieldsOf(scanner.smallValue()));
      else scanner.skipValue();
    }
  }

  private addEvent(event: Fields): void {
    const { context, slices } = this;
    const { ph } = event;
    if (ph === 'M') return context.addMetadata(event);
    if (this.cpu.addV8Event(event)) return;
    if (ph === 'P') return this.cpu.addSample(event);
    if (ph !== 'X' && ph !== 'B' && ph !== 'E' && !Moments.takes(event)) return;
    const stamp = numberOf(event.ts);
    if (Number.isNaN(stamp)) return void this.untimed++;
    const [thread, time] = [context.thread(event), context.time(stamp)];
    if (ph === 'B') slices.addBegin(thread, this.frameOf(event), time);
    else if (ph === 'E') slices.addEnd(thread, event.name ? this.frameOf(event) : INNERMOST, time);
    else if (ph !== 'X') this.moments.add(event, thread, time);
    else {
      const length = numberOf(event.dur ?? event.tdur);
      slices.addWhole(
        thread,
        this.frameOf(event),
        time,
        length < 0 ? NaN : time + Math.round(length * MICROSECOND),
      );
    }
  }

  /** Arguments are the user's data, and are not kept. An end need not repeat its category, so that is no part of the key. */
  private frameOf(event: Fields): number {
    const name = textOf(event.name) || '(unnamed)';
    const category = textOf(event.cat);
    return this.builder.frame(name, () =>
      profileFrame(name, { module: category || null, sharedName: sharedEventName(name, category) }),
    );
  }
}
