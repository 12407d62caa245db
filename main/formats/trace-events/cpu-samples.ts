// The CPU samples in a trace: V8's, whole or in chunks, and those of the format's own `samples` array.
import { Interner } from '../../models/interning.ts';
import { type ProfileBuilder, profileFrame } from '../common/profile/builder.ts';
import { type Fields, fieldsOf, listOf, numberOf, textOf } from '../common/profile/json.ts';
import { NodeTree } from '../common/profile/node-tree.ts';
import { TimedSamples, withoutOverlaps } from '../common/profile/time-order.ts';
import { v8Frame, V8Nodes } from '../v8-profile/nodes.ts';
import { CPU_PROFILE } from '../v8-profile/read.ts';
import type { TraceContext } from './context.ts';

/** How Hermes names a function: `render(http://localhost/index.bundle?dev=true:12:7)`. */
const HERMES_NAME = /^([^(]*)\((.*):(\d+):(\d+)\)$/s;

interface Chunk {
  stamp: number;
  samples: unknown[];
  deltas: unknown[];
  lines: unknown[];
}

interface ChunkedProfile {
  nodes: V8Nodes;
  thread: number;
  /** NaN until the event that starts the profile is met. */
  startTime: number;
  chunks: Chunk[];
}

function namedFrame(builder: ProfileBuilder, name: string, category: string): number {
  const [, functionName, url, lineNumber, columnNumber] = HERMES_NAME.exec(name) ?? [];
  if (url) return v8Frame(builder, { functionName, url, lineNumber, columnNumber }, 1);
  return builder.frame(`${category}\0${name}`, () =>
    profileFrame(name || '(unnamed)', { module: category || null }),
  );
}

export class CpuSamples {
  private readonly context: TraceContext;
  private readonly profiles = new Interner<string, ChunkedProfile>();
  private readonly frameIds = new Interner<string, null>();
  private readonly tree: NodeTree;
  /** By thread. These hold nodes of `tree` in place of stacks until all of it is read. */
  private readonly plain = new Map<number, TimedSamples>();

  constructor(context: TraceContext) {
    this.context = context;
    this.tree = new NodeTree(context.builder);
  }

  /** Says whether the event was one of V8's profiler. */
  addV8Event(event: Fields): boolean {
    const { name } = event;
    const data = (): Fields => fieldsOf(fieldsOf(event.args).data);
    const isWhole = name === 'CpuProfile' && data().cpuProfile !== undefined;
    if (!isWhole && (event.ph !== 'P' || (name !== 'Profile' && name !== 'ProfileChunk'))) return false;
    const key = isWhole ? `${this.profiles.values.length}` : `${textOf(event.pid)} ${textOf(event.id)}`;
    const profile = this.profile(key, event);
    const cpu = fieldsOf(data().cpuProfile);
    if (name !== 'ProfileChunk') {
      // Chunks are written by the profiler's own thread, so only this event tells which thread was sampled.
      profile.thread = this.context.thread(event);
      profile.startTime = numberOf((isWhole ? cpu : data()).startTime, numberOf(event.ts));
    }
    for (const node of listOf(cpu.nodes)) profile.nodes.add(fieldsOf(node));
    const [samples, deltas] = [listOf(cpu.samples), listOf(data().timeDeltas ?? cpu.timeDeltas)];
    profile.chunks.push({ stamp: numberOf(event.ts, 0), samples, deltas, lines: listOf(data().lines) });
    return true;
  }

  addStackFrame(id: string, { name, category, parent }: Fields): void {
    const node = this.nodeOf(id);
    this.tree.setFrame(node, namedFrame(this.context.builder, textOf(name), textOf(category)));
    if (textOf(parent) !== '') this.tree.setParent(node, this.nodeOf(textOf(parent)));
  }

  addSample(sample: Fields): void {
    const time = sample.sf === undefined ? NaN : this.context.time(sample.ts);
    if (Number.isNaN(time)) return;
    const thread = this.context.thread(sample);
    let samples = this.plain.get(thread);
    if (!samples) this.plain.set(thread, (samples = new TimedSamples()));
    samples.add(time, this.nodeOf(textOf(sample.sf)));
  }

  /** Returns the time of the first sample. */
  finish(): number {
    const { builder } = this.context;
    let first = Infinity;
    const add = (samples: TimedSamples, thread: number): void => {
      first = Math.min(first, samples.first);
      if (samples.time.length > 0)
        samples.addTo(builder, builder.profile(CPU_PROFILE, 'nanoseconds', true), thread);
    };
    const recordings = this.profiles.values.map((profile) => ({
      thread: profile.thread,
      samples: this.joined(profile),
    }));
    for (const [thread, own] of Map.groupBy(recordings, ({ thread }) => thread))
      for (const samples of withoutOverlaps(own.map(({ samples }) => samples))) add(samples, thread);
    for (const [thread, samples] of this.plain) {
      const stacks = samples.stack.toColumn();
      stacks.set(stacks.map((node) => this.tree.stackOf(node)));
      add(samples, thread);
    }
    return first;
  }

  private nodeOf(id: string): number {
    return this.tree.node(this.frameIds.intern(id, () => null));
  }

  private profile(key: string, event: Fields): ChunkedProfile {
    const { context, profiles } = this;
    const create = (): ChunkedProfile => ({
      nodes: new V8Nodes(context.builder),
      thread: context.thread(event),
      startTime: NaN,
      chunks: [],
    });
    return profiles.values[profiles.intern(key, create)];
  }

  private joined({ nodes, startTime, chunks }: ChunkedProfile): TimedSamples {
    const joined = new TimedSamples();
    chunks.sort((a, b) => a.stamp - b.stamp);
    let stamp = startTime;
    if (Number.isNaN(stamp)) {
      this.context.builder.warn(
        'The start of a CPU profile is missing, so its thread and times are guesses.',
      );
      stamp = chunks[0].deltas.reduce((time: number, delta) => time - numberOf(delta, 0), chunks[0].stamp);
    }
    for (const { samples, deltas, lines } of chunks) {
      samples.forEach((id, index) => {
        stamp += numberOf(deltas[index], 0);
        joined.add(this.context.time(stamp), nodes.sampleStack(numberOf(id), numberOf(lines[index], 0)));
      });
    }
    return joined;
  }
}
