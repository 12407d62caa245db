// One pass over a trace, in either of its forms: an array of events, or an object that holds one.
import { formatDuration, plural } from '../../../shared/text/format.ts';
import { InputError } from '../../../shared/input/problems.ts';
import { type ByteSource, readRange } from '../../io/input-file.ts';
import type { Scanner } from '../../io/json-scanner.ts';
import { ProfileBuilder, profileFrame } from '../common/profile/builder.ts';
import {
  type Fields,
  fieldsOf,
  moreFollows,
  numberOf,
  scanDocument,
  textOf,
} from '../common/profile/json.ts';
import { sharedEventName } from '../common/profile/shared-names.ts';
import { INNERMOST, Slices } from '../common/profile/slices.ts';
import { MICROSECOND } from '../common/profile/units.ts';
import { INCLUDE, isInclude, mayBeTotal, withoutTotals } from './clang.ts';
import { TraceContext } from './context.ts';
import { CpuSamples } from './cpu-samples.ts';
import { Moments } from './moments.ts';
import { StampClock } from './stamps.ts';

/** The length that Chrome gives a call that was still running. */
const STILL_RUNNING = -1;

export class Trace {
  readonly builder = new ProfileBuilder();
  readonly context: TraceContext;
  readonly slices = new Slices(this.builder);
  readonly moments = new Moments();
  /** Rows of `slices` by start, callers first. */
  readonly calls: Int32Array;
  readonly firstCpuSample: number;
  /** Some calls are clang's headers, and so need not nest with the others. */
  hasIncludes = false;
  private readonly clock: StampClock;
  private readonly cpu: CpuSamples;
  /** By thread: when each header that is still open began. */
  private readonly includes: number[][] = [];
  private readonly possibleTotals: Fields[] = [];
  private untimed = 0;
  private negative = 0;
  private nested = 0;

  constructor(file: ByteSource) {
    const { builder } = this;
    this.clock = new StampClock(file);
    this.context = new TraceContext(builder, this.clock);
    this.cpu = new CpuSamples(this.context);
    const warning = this.readDocument(file);
    for (const event of withoutTotals(this.possibleTotals, builder.frames)) this.addTimed(event);
    this.includes.forEach((starts, thread) => starts.forEach((start) => this.addInclude(thread, start, NaN)));
    if (warning) builder.warn(warning);
    if (this.nested > 0)
      builder.warn(
        `${plural(this.nested, 'array')} among the events had to be left out. If traces were joined, put each in a file of its own.`,
      );
    const step = this.clock.coarseStep();
    if (step !== null)
      builder.warn(
        `Its times are written with an exponent, in steps of ${formatDuration(step)}, so calls that start closer than that may be nested wrongly. Have the writer print every digit.`,
      );
    if (this.untimed > 0) builder.warn(`${plural(this.untimed, 'event')} without a time had to be left out.`);
    if (this.negative > 0)
      builder.warn(`${plural(this.negative, 'call')} with a negative duration had to be left out.`);
    this.firstCpuSample = this.cpu.finish();
    this.context.labelThreads();
    this.calls = this.slices.resolve();
    if (this.context.origin === Infinity)
      throw new InputError(`it is a trace without any timed events. ${warning ?? 'Record it again.'}`);
  }

  /** Gives a warning unless the file is one whole trace. */
  private readDocument(file: ByteSource): string | null {
    const ending = { isOpenArray: false, offset: 0 };
    const warning = scanDocument(file, (scanner) => {
      if (scanner.preview(1) !== '[') return this.readObject(scanner);
      // A program that is killed cannot close the array, so the format does not ask it to.
      const tail = readRange(file, Math.max(0, file.size - 256), Math.min(256, file.size)).toString();
      const lastByte = file.size - (/[\s,]*$/.exec(tail)?.[0].length ?? 0);
      scanner.elements((event) => {
        ending.offset = scanner.offset;
        ending.isOpenArray = scanner.offset >= lastByte;
        this.addEvent(fieldsOf(event));
      }, this.clock.quoteLong);
    });
    if (ending.isOpenArray || warning === null) return null;
    if (ending.offset === 0) return warning;
    // No event is an array, so one that starts where the events stop is the next run's trace.
    const rest = readRange(file, ending.offset, Math.min(256, file.size - ending.offset)).toString('latin1');
    const gap = /^[\s,]*(?=\[)/.exec(rest);
    return gap ? moreFollows(ending.offset + gap[0].length) : warning;
  }

  private readObject(scanner: Scanner): void {
    for (const key of scanner.keys()) {
      const opening = scanner.preview(1);
      if (key === 'traceEvents')
        scanner.elements((event) => this.addEvent(fieldsOf(event)), this.clock.quoteLong);
      else if (key === 'samples' && opening === '[')
        scanner.elements((sample) => this.cpu.addSample(fieldsOf(sample)), this.clock.quoteLong);
      else if (key === 'stackFrames' && opening === '{')
        for (const id of scanner.keys()) this.cpu.addStackFrame(textOf(id), fieldsOf(scanner.smallValue()));
      else scanner.skipValue();
    }
  }

  private addEvent(event: Fields): void {
    const { ph } = event;
    if (ph === 'M') return this.context.addMetadata(event);
    if (this.cpu.addV8Event(event)) return;
    if (ph === 'P') this.cpu.addSample(event);
    else if (mayBeTotal(event)) this.possibleTotals.push(event);
    else if (ph === 'X' || ph === 'B' || ph === 'E' || Moments.takes(event)) this.addTimed(event);
    else if (Array.isArray(event) || Array.isArray(event.traceEvents)) this.nested++;
  }

  private addTimed(event: Fields): void {
    const { context, slices } = this;
    const { ph } = event;
    const time = context.time(event.ts);
    if (Number.isNaN(time)) return void this.untimed++;
    const thread = context.thread(event);
    if (ph === 'X') {
      const length = numberOf(event.dur ?? event.tdur);
      if (length < 0 && length !== STILL_RUNNING) return void this.negative++;
      const end = length < 0 ? NaN : time + Math.round(length * MICROSECOND);
      slices.addWhole(thread, this.frameOf(event), time, end);
    } else if (ph === 'B') slices.addBegin(thread, this.frameOf(event), time);
    else if (ph === 'E') slices.addEnd(thread, event.name ? this.frameOf(event) : INNERMOST, time);
    else if (!isInclude(event)) this.moments.add(event, thread, time);
    else if (ph === 'b') (this.includes[thread] ??= []).push(time);
    else this.addInclude(thread, this.includes.at(thread)?.pop() ?? time, time);
  }

  private addInclude(thread: number, start: number, end: number): void {
    this.hasIncludes = true;
    if (end < start) this.negative++;
    else this.slices.addWhole(thread, this.frameOf({ name: INCLUDE }), start, end);
  }

  /** Arguments are the user's data, and are not kept. An end need not repeat its category, so that is no part of the key. */
  private frameOf(event: Fields): number {
    const name = textOf(event.name) || '(unnamed)';
    const category = textOf(event.cat);
    return this.builder.frame(name, () =>
      profileFrame(name, { module: category || null, redactedName: sharedEventName(name, category) }),
    );
  }
}
