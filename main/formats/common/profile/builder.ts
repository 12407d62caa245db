// What every importer of a ready-made profile fills: its frames come with names, so nothing is unwound.
import type { WeightUnit } from '../../../../shared/contract.ts';
import { plural } from '../../../../shared/text/format.ts';
import { withinLimit } from '../../../../shared/input/limits.ts';
import { InputError, type Problem } from '../../../../shared/input/problems.ts';
import { wholeLine } from '../../../../shared/source/location.ts';
import { IntList } from '../../../models/columns.ts';
import { plainFrame } from '../../../models/frames.ts';
import { Interner } from '../../../models/interning.ts';
import {
  newEndings,
  type ProfileRecord,
  type SampledThreadRecord,
  SampleList,
} from '../../../models/samples.ts';
import { type FrameRecord, StackBuilder, type ThreadDump } from '../../../models/stacks.ts';
import { sharedFrameName } from './shared-names.ts';

export const profileFrame = (name: string, fields: Partial<FrameRecord> = {}): FrameRecord =>
  plainFrame(name, { kind: 'profile', method: 'symbol', redactedName: sharedFrameName(name), ...fields });

export class ProfileBuilder {
  readonly samples = new SampleList();
  readonly endings = newEndings();
  readonly profiles = new Interner<string, ProfileRecord>();
  readonly threads = new Interner<string, SampledThreadRecord>();
  readonly frames: FrameRecord[] = [];
  private readonly stacks = new StackBuilder();
  private readonly functions = new Interner<string, number>();
  private readonly places = new Interner<string, number>();
  private readonly frameFunction = new IntList();
  private readonly warnings: Problem[] = [];

  profile(name: string, unit: WeightUnit, hasTimes: boolean): number {
    return this.profiles.intern(`${unit} ${name}`, () => ({ name, unit, hasTimes, samples: null }));
  }

  /** The defaults are for a profile that does not tell threads apart. */
  thread(id = '1', label: string | null = null, process: string | null = null): number {
    return this.threads.intern(`${process}\0${id}\0${label}`, () => {
      withinLimit(this.threads.values.length + 1, 'sampled threads');
      return { id, label, process };
    });
  }

  /** The frame of the function that `key` identifies. */
  frame(key: string, create: () => FrameRecord): number {
    const { functions } = this;
    return functions.values[functions.intern(key, () => this.addFrame(create(), functions.values.length))];
  }

  /** A frame of the same function at another line, or inlined into its caller. */
  frameAt(frame: number, file: string, line: number, inlined = false): number {
    const location = file !== '' && Number.isInteger(line) && line > 0 ? wholeLine(file, line) : null;
    if (!location && !inlined) return frame;
    const place = this.places.intern(`${frame} ${line} ${inlined} ${file}`, () =>
      this.addPlace(frame, location, inlined),
    );
    return this.places.values[place];
  }

  /** The same for a caller that knows the frame to be new. */
  addPlace(frame: number, location: FrameRecord['location'], inlined: boolean): number {
    return this.addTwin(frame, { ...this.frames[frame], location, inlined });
  }

  /** A new frame of the same function as `frame`. */
  addTwin(frame: number, record: FrameRecord): number {
    return this.addFrame(record, this.frameFunction.values[frame]);
  }

  /** The stack that `stack` becomes by calling `frame`. */
  call(stack: number, frame: number): number {
    return this.stacks.child(stack, frame, 1);
  }

  warn(message: string): void {
    if (!this.warnings.some((known) => known.message === message)) this.warnings.push({ message });
  }

  warnOfNegatives(count: number): void {
    if (count === 0) return;
    this.warn(
      `${plural(count, 'negative weight')} had to be left out. If this is the difference of two profiles, compare those two to see what shrank.`,
    );
  }

  /** The frames and warnings alone, for an input that has something other than samples to show. */
  buildWithoutSamples(): ThreadDump {
    const { frames, warnings } = this;
    return { frames, stacks: this.stacks.build(), threads: [], crash: null, modules: [], warnings };
  }

  /** `start` is that of a timeline, which the samples' times then share. */
  build(start?: number): ThreadDump {
    if (this.samples.length === 0) {
      const advice = this.warnings[0]?.message ?? 'Record for longer, or while the program is busy.';
      throw new InputError(`it is a profile without any samples. ${advice}`);
    }
    if (this.profiles.values.some(({ samples }) => !Number.isSafeInteger(samples ?? 0)))
      throw new InputError('it is damaged: its count of samples is impossible. Copy it again.');
    return {
      ...this.buildWithoutSamples(),
      samples: {
        ...this.samples.build(start),
        profiles: this.profiles.values,
        threads: this.threads.values,
        endings: this.endings.values,
        frameFunction: this.frameFunction.toColumn(),
      },
    };
  }

  private addFrame(record: FrameRecord, functionNumber: number): number {
    withinLimit(this.frames.length + 1, 'distinct frames');
    this.frameFunction.push(functionNumber);
    return this.frames.push(record) - 1;
  }
}
