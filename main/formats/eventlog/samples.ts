// Cost-centre time samples and ghc-stack-profiler's samples, as two profiles.
import { plural } from '../../../shared/text/format.ts';
import type { ReportProgress } from '../../../shared/input/ingest.ts';
import { IntList } from '../../models/columns.ts';
import { Interner } from '../../models/interning.ts';
import {
  newEndings,
  numberFunctions,
  type ProfileRecord,
  type SampledThreadRecord,
  SampleList,
  WHOLE,
} from '../../models/samples.ts';
import { type FrameRecord, StackBuilder, type ThreadDump } from '../../models/stacks.ts';
import { costCentreKey, frameOf, MAIN, nameCostCentre } from '../common/ghc-profile/code.ts';
import { ProfileBuilder } from '../common/profile/builder.ts';
import { BINARY_MESSAGE, listingOf, TIME_SAMPLE } from './kinds.ts';
import { type Cursor, replay } from './replay.ts';
import { StackMessages } from './stack-messages.ts';
import type { Survey } from './survey.ts';

const MAX_DEPTH = 255;
const TOO_DEEP = `The eventlog keeps only the innermost ${MAX_DEPTH} cost centres of a stack.`;
/** In place of a cost centre's number: the log leaves the root out. */
const ROOT = -1;

class SampleReader {
  private readonly survey: Survey;
  private readonly messages: StackMessages;
  private readonly frames: (() => FrameRecord)[] = [];
  private readonly centreFrames = new Map<number, number>();
  private readonly stack = new IntList();
  private readonly stacks = new StackBuilder();
  private readonly profiles = new Interner<number, ProfileRecord>();
  private readonly threads = new Interner<string, SampledThreadRecord>();
  private readonly endings = newEndings();
  private readonly samples = new SampleList();
  private firstTime: number | null = null;

  constructor(survey: Survey) {
    this.survey = survey;
    this.messages = new StackMessages(survey, (create) => this.frames.push(create) - 1);
  }

  visit(event: Cursor): void {
    if (event.id === BINARY_MESSAGE) this.readStackSample(event);
    else if (event.id === TIME_SAMPLE && listingOf(event.id, event.end - event.start))
      this.readTimeSample(event);
  }

  finish(): ThreadDump {
    const { unreadable } = this.messages;
    const message = `${plural(unreadable, 'message')} of ghc-stack-profiler could not be read. Stillframe knows those of version 0.4.`;
    const warnings = unreadable > 0 ? [{ message }] : [];
    const empty = { ...new ProfileBuilder().buildWithoutSamples(), warnings };
    if (this.firstTime === null) return empty;
    const frames = this.frames.map((create) => create());
    const columns = this.samples.build();
    // Back to the timeline's origin.
    for (let sample = 0; sample < columns.sampleTime.length; sample++)
      columns.sampleTime[sample] += this.firstTime;
    const samples = {
      ...columns,
      profiles: this.profiles.values,
      threads: this.threads.values,
      endings: this.endings.values,
      // A cost centre's place is that of its definition, but a return frame's is that of a call.
      frameFunction: numberFunctions(frames, (frame) =>
        frame.kind === 'profile' ? costCentreKey(frame) : frame.fullName,
      ),
    };
    return { ...empty, frames, stacks: this.stacks.build(), samples };
  }

  private readTimeSample({ view, start, end, time }: Cursor): void {
    const { tick } = this.survey;
    const depth = Math.min(view.getUint8(start + 12), (end - start - 13) >> 2);
    this.stack.length = 0;
    for (let at = 0; at < depth; at++) this.stack.push(this.centreFrame(view.getUint32(start + 13 + 4 * at)));
    if (depth < MAX_DEPTH) this.stack.push(this.centreFrame(ROOT));
    const ending =
      depth < MAX_DEPTH
        ? WHOLE
        : this.endings.intern(TOO_DEEP, () => ({ end: 'truncated', cutReason: TOO_DEEP }));
    const unit = tick === null ? 'count' : 'nanoseconds';
    const profile = this.profiles.intern(TIME_SAMPLE, () => ({
      name: 'time',
      unit,
      hasTimes: true,
      samples: null,
    }));
    const id = String(view.getUint32(start));
    const label = `Capability ${id}`;
    this.add(
      profile,
      this.threads.intern(label, () => ({ id, label, process: null })),
      time,
      tick ?? 1,
      ending,
    );
  }

  private readStackSample(event: Cursor): void {
    const sample = this.messages.read(event);
    if (!sample) return;
    this.stack.length = 0;
    for (let at = sample.frames.length - 1; at >= 0; at--) this.stack.push(sample.frames[at]);
    const profile = this.profiles.intern(BINARY_MESSAGE, () => ({
      name: 'stack samples',
      unit: 'count',
      hasTimes: true,
      samples: null,
    }));
    const id = String(sample.thread);
    const label = this.survey.threadLabels.get(sample.thread) ?? null;
    this.add(
      profile,
      this.threads.intern(id, () => ({ id, label, process: null })),
      event.time,
      1,
      WHOLE,
    );
  }

  private add(profile: number, thread: number, time: number, weight: number, ending: number): void {
    this.firstTime ??= time;
    this.samples.add(profile, thread, time, weight, this.stacks.intern(this.stack), ending);
  }

  private centreFrame(id: number): number {
    let frame = this.centreFrames.get(id);
    if (frame === undefined) {
      frame =
        this.frames.push(() => frameOf(nameCostCentre(id === ROOT ? MAIN : this.survey.costCentre(id)))) - 1;
      this.centreFrames.set(id, frame);
    }
    return frame;
  }
}

export function readSamples(survey: Survey, onProgress: ReportProgress): ThreadDump {
  const reader = new SampleReader(survey);
  const segments = survey.layout.segments.filter(({ hasSamples }) => hasSamples);
  replay(survey, segments, reader, (fraction) => onProgress({ phase: 'Reading samples', fraction }));
  return reader.finish();
}
