// GHC's event types: their numbers, and how each is listed.
import type { EventKind } from '../../../shared/contract.ts';

export const RUN_THREAD = 1;
export const STOP_THREAD = 2;
export const GC_START = 9;
export const GC_END = 10;
export const REQUEST_GC = 11;
export const REQUEST_PARALLEL_GC = 12;
export const BLOCK = 18;
export const GC_IDLE = 20;
export const GC_WORK = 21;
export const RUNTIME_NAME = 29;
export const ARGUMENTS = 30;
export const PROCESS = 32;
export const THREAD_LABEL = 44;
export const ALLOCATED = 49;
export const HEAP_SIZE = 50;
export const LIVE = 51;
export const GC_STATISTICS = 53;
export const BLOCKS_SIZE = 91;
export const HEAP_PROFILE = 160;
export const COST_CENTRE = 161;
export const CENSUS_START = 162;
export const BAND_BY_STACK = 163;
export const BAND_BY_NAME = 164;
export const CENSUS_END = 165;
export const BIOGRAPHY_START = 166;
export const TIME_SAMPLE = 167;
export const TICK_LENGTH = 168;
export const IPE = 169;
export const BINARY_MESSAGE = 181;
export const SYNC_START = 202;
export const SYNC_END = 203;

export interface Listing extends Pick<EventKind, 'name' | 'group' | 'unit'> {
  /** Its payload starts with a thread. */
  hasThread: boolean;
  /** The offset and size of its value; the size is 0 if it has none. */
  valueAt: number;
  valueBytes: number;
  /** Where the text that fills the rest starts, or -1. */
  textAt: number;
  /** With a shorter payload, nothing is read from it. */
  minBytes: number;
}

interface Fields {
  thread?: true;
  value?: [at: number, bytes: 2 | 4 | 8, unit: string];
  text?: number;
  min?: number;
}

const THREAD: Fields = { thread: true };
const HEAP_BYTES: Fields = { value: [4, 8, 'bytes'] };
const CAPABILITY: Fields = { value: [0, 2, 'capability'] };

const TYPES: Record<Listing['group'], [id: number, name: string, fields?: Fields][]> = {
  marker: [[58, 'Marker', { text: 0 }]],
  message: [
    [19, 'Message', { text: 0 }],
    [16, 'Runtime message', { text: 0 }],
    [BINARY_MESSAGE, 'Binary message'],
  ],
  thread: [
    [0, 'Thread created', THREAD],
    [RUN_THREAD, 'Thread running', THREAD],
    [STOP_THREAD, 'Thread stopped', { ...THREAD, min: 6 }],
    [3, 'Thread runnable', THREAD],
    [4, 'Thread migrated', { ...THREAD, value: [4, 2, 'to capability'] }],
    [8, 'Thread woken', { ...THREAD, value: [4, 2, 'on capability'] }],
    [15, 'Spark thread created', THREAD],
    [THREAD_LABEL, 'Thread labelled', { ...THREAD, text: 4 }],
  ],
  gc: [
    [GC_START, 'GC started'],
    [GC_END, 'GC finished'],
    [REQUEST_GC, 'GC requested'],
    [REQUEST_PARALLEL_GC, 'Parallel GC requested'],
    [GC_IDLE, 'GC idle'],
    [GC_WORK, 'GC working'],
    [22, 'GC work done'],
    [GC_STATISTICS, 'GC statistics', { value: [4, 2, 'generation'], min: 14 }],
    [54, 'GC had stopped all capabilities'],
    [200, 'Concurrent marking started'],
    [201, 'Concurrent marking finished'],
    [SYNC_START, 'Concurrent GC pause started'],
    [SYNC_END, 'Concurrent GC pause finished'],
    [204, 'Concurrent sweep started'],
    [205, 'Concurrent sweep finished'],
    [206, 'Remembered set flushed', CAPABILITY],
    [207, 'Non-moving heap census'],
    [208, 'Non-moving segments pruned'],
  ],
  heap: [
    [ALLOCATED, 'Allocated so far', HEAP_BYTES],
    [HEAP_SIZE, 'Heap size', HEAP_BYTES],
    [LIVE, 'Live bytes', HEAP_BYTES],
    [52, 'Heap settings'],
    [90, 'Memory returned'],
    [BLOCKS_SIZE, 'Blocks in use', HEAP_BYTES],
    [HEAP_PROFILE, 'Heap profile started', { min: 13 }],
    [CENSUS_START, 'Heap census started'],
    [BAND_BY_STACK, 'Heap band by cost centre', { value: [1, 8, 'bytes'], min: 10 }],
    [BAND_BY_NAME, 'Heap band', { value: [1, 8, 'bytes'] }],
    [CENSUS_END, 'Heap census finished'],
    [BIOGRAPHY_START, 'Biographical census started', { min: 16 }],
  ],
  other: [
    [17, 'Runtime started'],
    [25, 'Capability set created'],
    [26, 'Capability set deleted'],
    [27, 'Capability added to a set', { value: [4, 2, 'capability'] }],
    [28, 'Capability removed from a set', { value: [4, 2, 'capability'] }],
    [RUNTIME_NAME, 'Runtime version', { text: 4 }],
    [ARGUMENTS, 'Program arguments', { text: 4 }],
    // Its text holds secrets and explains no run, so it is never kept.
    [31, 'Environment'],
    [PROCESS, 'Process', { value: [4, 4, 'id'] }],
    [33, 'Parent process', { value: [4, 4, 'id'] }],
    [34, 'Spark counters'],
    [35, 'Spark created'],
    [36, 'Spark already evaluated'],
    [37, 'Spark overflowed'],
    [38, 'Spark run'],
    [39, 'Spark stolen', { value: [0, 2, 'from capability'] }],
    [40, 'Spark fizzled'],
    [41, 'Spark collected'],
    [43, 'Wall clock', { value: [4, 8, 'Unix time'] }],
    [45, 'Capability created', CAPABILITY],
    [46, 'Capability deleted', CAPABILITY],
    [47, 'Capability disabled', CAPABILITY],
    [48, 'Capability enabled', CAPABILITY],
    [55, 'OS thread created', { value: [8, 2, 'on capability'] }],
    [56, 'OS thread migrated', { value: [10, 2, 'to capability'] }],
    [57, 'OS thread deleted'],
    [COST_CENTRE, 'Cost centre defined', { min: 4 }],
    [TIME_SAMPLE, 'Time sample', { value: [0, 4, 'capability'], min: 13 }],
    [TICK_LENGTH, 'Time profile started', { min: 8 }],
    [IPE, 'Info table defined', { min: 8 }],
    [210, 'Ticky counter defined'],
    [211, 'Ticky counter sample'],
    [212, 'Ticky samples started'],
  ],
};

function listing(
  name: string,
  group: Listing['group'],
  { thread, value, text = -1, min = 0 }: Fields = {},
): Listing {
  const [valueAt, valueBytes, unit] = value ?? [0, 0, null];
  const minBytes = Math.max(min, thread ? 4 : 0, valueAt + valueBytes, text);
  return { name, group, unit, hasThread: thread === true, valueAt, valueBytes, textAt: text, minBytes };
}

const LISTINGS = new Array<Listing | undefined>(256).fill(undefined);
for (const [group, types] of Object.entries(TYPES))
  for (const [id, name, fields] of types) LISTINGS[id] = listing(name, group as Listing['group'], fields);

/** Undefined for a type that is not known, and for an event too short to be of its type. */
export function listingOf(id: number, payloadBytes: number): Listing | undefined {
  const known = id < LISTINGS.length ? LISTINGS[id] : undefined;
  return known !== undefined && payloadBytes >= known.minBytes ? known : undefined;
}

/** By the number in a stop event. */
export const STOP_REASONS = new Map([
  [1, 'heap full'],
  [2, 'stack full'],
  [3, 'yielded'],
  [4, 'blocked'],
  [5, 'finished'],
  [6, 'foreign call'],
  [7, 'blocked on an MVar'],
  [8, 'blocked on a thunk'],
  [9, 'blocked on reading'],
  [10, 'blocked on writing'],
  [11, 'delayed'],
  [12, 'blocked in STM'],
  [16, 'blocked in a foreign call'],
  [17, 'blocked in an interruptible call'],
  [18, 'blocked in throwTo'],
  [19, 'migrating'],
  [20, 'blocked in readMVar'],
]);
