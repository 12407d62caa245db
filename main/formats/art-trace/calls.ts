// From entries and exits to samples: the time between two of a thread's events belongs to the stack it then had.
import { formatAddress, plural } from '../../../shared/text/format.ts';
import type { ReportProgress } from '../../../shared/input/ingest.ts';
import { InputError } from '../../../shared/input/problems.ts';
import { plainFrame } from '../../models/frames.ts';
import { Interner } from '../../models/interning.ts';
import { newEndings, numberFunctions, SampleList, WHOLE } from '../../models/samples.ts';
import { type FrameRecord, NO_STACK, StackBuilder, type ThreadDump } from '../../models/stacks.ts';
import { javaFrame } from '../../runtimes/art/java-frames.ts';
import { INNERMOST, type Legend } from './events.ts';
import type { TraceFile } from './trace-file.ts';

/** How far out an exit is looked for when it is not that of the innermost method. */
const MAX_LOST_EXITS = 256;
/** Microseconds in 32 bits, which run out after 71 minutes. */
const CLOCK_RANGE = 2 ** 32 * 1000;

/** Says whether the method was running. */
function leave(running: number[], method: number): boolean {
  for (let at = running.length - 1; at >= Math.max(0, running.length - MAX_LOST_EXITS); at--) {
    if (method !== INNERMOST && running[at] !== method) continue;
    running.length = at;
    return true;
  }
  return false;
}

/** By thread, innermost first: the methods that it leaves without entering, which ran when tracing began. */
function firstStacks(trace: TraceFile, onProgress: (fraction: number) => void): Map<number, number[]> {
  const threads = new Map<number, { running: number[]; first: number[] }>();
  trace.read((id, method, isEntry) => {
    let thread = threads.get(id);
    if (!thread) threads.set(id, (thread = { running: [], first: [] }));
    if (isEntry) thread.running.push(method);
    else if (thread.running.length === 0) thread.first.push(method);
    else leave(thread.running, method);
  }, onProgress);
  return new Map([...threads].map(([id, { first }]) => [id, first]));
}

function frameOf({ methods }: Legend, method: number): FrameRecord {
  const fields = methods.get(method)?.trimEnd().split('\t') ?? [];
  const name = method === INNERMOST ? 'unknown method' : `method ${formatAddress(method)}`;
  if (fields.length < 2) return plainFrame(name, { kind: 'java', function: null });
  const [owner, own, signature = '', file = null, line = ''] = fields;
  const className = owner.replaceAll('/', '.');
  const frame = javaFrame('java', { className, method: own, file, line: parseInt(line) || null });
  return { ...frame, fullName: frame.fullName + signature };
}

interface RunningThread {
  number: number;
  methods: number[];
  /** Entry `n` is the stack with `n` of `methods`. */
  stacks: number[];
  /** Of its last event, by clock. */
  times: Float64Array;
}

export function readCalls(trace: TraceFile, report: ReportProgress): ThreadDump {
  const progress = (done: number) => (fraction: number) =>
    report({ phase: 'Reading calls', fraction: (done + fraction) / 2 });
  const first = firstStacks(trace, progress(0));
  if (first.size === 0) throw new InputError('it is a method trace in which no calls were recorded.');
  const { legend } = trace;
  const clocks = trace.clocks();
  // Wall time comes first among the profiles, and last in a record.
  const last = clocks.length - 1;
  const hasTimes = !clocks[last].includes('CPU');

  const frames = new Interner<number, FrameRecord>();
  const stacks = new StackBuilder();
  const samples = new SampleList();
  const threads = new Map<number, RunningThread>();
  let strayExits = 0;
  const enter = (thread: RunningThread, method: number): void => {
    const frame = frames.intern(method, () => frameOf(legend, method));
    thread.stacks[thread.methods.length + 1] = stacks.child(thread.stacks[thread.methods.length], frame, 1);
    thread.methods.push(method);
  };
  const start = (id: number, times: Float64Array): RunningThread => {
    const thread = { number: threads.size, methods: [], stacks: [NO_STACK], times: times.slice() };
    threads.set(id, thread);
    for (const method of first.get(id)?.reverse() ?? []) enter(thread, method);
    return thread;
  };

  const cut = trace.read((id, method, isEntry, times) => {
    const thread = threads.get(id) ?? start(id, times);
    const stack = thread.stacks[thread.methods.length];
    const time = hasTimes ? thread.times[last] : 0;
    for (let clock = 0; clock <= last; clock++) {
      const step = times[clock] - thread.times[clock];
      const weight = step < 0 ? step - Math.round(step / CLOCK_RANGE) * CLOCK_RANGE : step;
      if (weight <= 0) continue;
      thread.times[clock] += weight;
      if (stack !== NO_STACK) samples.add(last - clock, thread.number, time, weight, stack, WHOLE);
    }
    if (isEntry) enter(thread, method);
    else if (!leave(thread.methods, method)) strayExits++;
  }, progress(1));

  const warnings = [
    cut,
    legend.options.get('data-file-overflow') === 'true' &&
      'The trace’s buffer filled up, so it stops early. Record with a larger buffer, or by streaming.',
    strayExits > 0 && `${plural(strayExits, 'exit')} from a method that was not running had to be ignored.`,
    trace.version === 5 && 'Thread CPU times are not read from a trace of version 5.',
  ];
  const process = legend.options.get('pid') ?? null;
  return {
    frames: frames.values,
    stacks: stacks.build(),
    threads: [],
    crash: null,
    modules: [],
    warnings: warnings.flatMap((message) => (message ? [{ message }] : [])),
    samples: {
      ...samples.build(),
      profiles: clocks.toReversed().map((name) => ({ name, unit: 'nanoseconds', hasTimes, samples: null })),
      threads: [...threads.keys()].map((id) => ({
        id: String(id),
        label: legend.threads.get(id) ?? null,
        process,
      })),
      endings: newEndings().values,
      frameFunction: numberFunctions(frames.values, ({ fullName }) => fullName),
    },
  };
}
