// Where all of a process's memory is, and how that changed.
import type { HeapArea, MemoryKind, MemoryRow, PartRole, ProcessMemory, TraceInfo } from '../contract.ts';
import { changeOf, growsThroughout } from './change-claims.ts';
import { formatBytes, formatShare } from './format.ts';
import { areaTotals } from './memory.ts';

export const MEMORY_TITLE = 'Where the memory is';

export const KIND_TITLES: Record<MemoryKind, string> = {
  live: 'Live objects',
  garbage: 'Garbage',
  'pinned-waste': 'Pinned dead space',
  spare: 'Collector’s spare',
  'malloc-used': 'Taken from malloc',
  'malloc-free': 'Free in malloc',
  stack: 'Stacks',
  static: 'Static data',
  other: 'Other',
};

const FREE_IN_MALLOC = 'The program has freed this. malloc keeps it for reuse, and has not unmapped it.';

/** `phrase` completes "30 MB is …". */
const WORDS: Record<PartRole, { phrase: string; meaning: string }> = {
  live: { phrase: 'live objects', meaning: 'The objects of the runtime’s heap that a root reaches.' },
  garbage: {
    phrase: 'garbage that is not yet collected',
    meaning: 'No root reaches these objects. A later collection reclaims their space.',
  },
  'pinned-waste': {
    phrase: 'dead space in pinned blocks',
    meaning: 'Pinned arrays cannot move, so one that is alive keeps its whole block.',
  },
  spare: {
    phrase: 'free space that the collector has not released',
    meaning: 'The collector keeps this, with no objects in it.',
  },
  nursery: {
    phrase: 'the nursery',
    meaning:
      'New objects are allocated here. It is +RTS -A for each capability, and up to a few megabytes of the runtime’s own work blocks, which look the same.',
  },
  'free-blocks': {
    phrase: 'free blocks that GHC keeps',
    meaning: 'GHC keeps these empty blocks for later allocation, and for copying during a collection.',
  },
  descriptors: {
    phrase: 'block descriptors and unused ends of blocks',
    meaning: 'GHC’s records of its blocks, and the space in blocks that no object has filled.',
  },
  returned: {
    phrase: 'memory that GHC has returned, but the system has not yet taken',
    meaning: 'GHC has given this back. It counts as resident until the system needs the pages.',
  },
  'event-buffers': {
    phrase: 'GHC’s eventlog buffers',
    meaning: 'The runtime takes these even with no eventlog. Only the pages that it writes become resident.',
  },
  released: {
    phrase: 'address space that Go has released',
    meaning: 'By its own count, Go has given these pages of the heap back to the system, or never used them.',
  },
  'free-spans': {
    phrase: 'free spans that Go keeps or has released',
    meaning: 'These pages of the heap are empty. Which of them Go has given back to the system is not known.',
  },
  'thread-stacks': {
    phrase: 'goroutine stacks',
    meaning: 'The stacks of goroutines, those that Go keeps for new ones, and the collector’s work buffers.',
  },
  'free-pools': {
    phrase: 'free space that Python’s allocator keeps',
    meaning: 'Python reuses this for small objects. It gives an arena back only when all of that is free.',
  },
  'pool-overhead': {
    phrase: 'attribute values, rounding and buffers in Python’s allocator',
    meaning:
      'In use, but left out by sys.getsizeof: the arrays in which instances keep their attributes, the rounding of sizes, and the buffers of C code.',
  },
  rounding: {
    phrase: 'headers and rounding of objects from malloc',
    meaning:
      'Large objects lie in blocks from malloc. This is what those blocks have beyond the objects’ sizes.',
  },
  'malloc-used': { phrase: 'taken from malloc', meaning: 'This was taken from malloc, and not freed.' },
  malloc: {
    phrase: 'in use from malloc',
    meaning: 'Blocks that were taken from malloc and not freed, with their headers.',
  },
  unreachable: {
    phrase: 'unreachable blocks from malloc',
    meaning:
      'These blocks were not freed, and no pointer from a global, a stack or a live object leads to them.',
  },
  finalizing: {
    phrase: 'blocks from malloc that wait for finalizers',
    meaning: 'Only the finalizers of dead objects lead to these blocks, and they have not run yet.',
  },
  'thread-caches': {
    phrase: 'freed blocks in malloc’s thread caches',
    meaning: 'The program has freed these blocks, and each thread keeps its own for reuse.',
  },
  'malloc-free': { phrase: 'free space that malloc keeps', meaning: FREE_IN_MALLOC },
  'main-arena': { phrase: 'free space in malloc’s main arena', meaning: FREE_IN_MALLOC },
  'thread-arenas': { phrase: 'free space in malloc’s thread arenas', meaning: FREE_IN_MALLOC },
  stack: { phrase: 'native stacks', meaning: 'The pages of native threads’ stacks that were written to.' },
  static: { phrase: 'static data', meaning: 'The written variables of the executable and its libraries.' },
  other: {
    phrase: 'in mappings that are not interpreted',
    meaning: 'Written pages that belong to no other part, such as another allocator’s or those from mmap.',
  },
};

export const partMeaning = ({ role }: MemoryRow): string => WORDS[role].meaning;

/** Where more of a part is shown. */
export type PartTarget = HeapArea | 'threads' | 'modules';

/** Null for a part with nothing behind it. */
export function partTarget({ role }: MemoryRow, info: TraceInfo): PartTarget | null {
  if (role === 'stack' || role === 'thread-stacks') return 'threads';
  if (role === 'static') return 'modules';
  const areas: Partial<Record<PartRole, HeapArea>> = {
    live: 'heap',
    'pinned-waste': 'pinned',
    malloc: info.isNative ? 'heap' : 'malloc',
    unreachable: 'unreachable',
    finalizing: 'finalizing',
  };
  const area = areas[role];
  return area && areaTotals(info, area).objects > 0 ? area : null;
}

/** What was resident of a part, if that is much less than its size and the difference matters to the whole. */
export function notableResident({ bytes, resident }: MemoryRow, whole: ProcessMemory): number | null {
  return resident !== null && bytes - resident > Math.max(bytes / 4, whole.bytes / 100) ? resident : null;
}

/** It names the part with the most resident memory, which is what an operator has seen. */
export function memoryText({ bytes, resident, isComplete, rows }: ProcessMemory): string {
  const weight = (row: MemoryRow): number => row.resident ?? row.bytes;
  const { role } = rows.reduce((most, row) => (weight(row) > weight(most) ? row : most));
  // One phrase stands for all the parts of a role.
  const part = rows.reduce((sum, row) => sum + (row.role === role ? row.bytes : 0), 0);
  const whole = isComplete
    ? `the process’s ${formatBytes(bytes)}`
    : `the ${formatBytes(bytes)} that could be accounted for`;
  return `Of ${whole} (about ${formatBytes(resident)} resident), ${formatShare(part, bytes)} is ${WORDS[role].phrase}.`;
}

export const RESIDENT_NOTE =
  'The resident figure is an estimate, from the pages that are not all zeros, or that a runtime counts as its own and not released. Code and other pages of files are not counted.';

export interface PartChange extends Pick<MemoryRow, 'kind' | 'name' | 'role'> {
  /** Its bytes in each core. */
  series: number[];
}

/** Every part that any of some cores has, most growth first. */
export function partChanges(memories: ProcessMemory[]): PartChange[] {
  const parts = new Map(memories.flatMap(({ rows }) => rows.map((row) => [row.name, row] as const)));
  return Array.from(parts.values(), ({ kind, name, role }) => ({
    kind,
    name,
    role,
    series: memories.map(({ rows }) => rows.find((row) => row.name === name)?.bytes ?? 0),
  })).sort((a, b) => changeOf(b.series) - changeOf(a.series));
}

/** Those that changed by enough to be worth a line. */
export function notableChanges(memories: ProcessMemory[]): PartChange[] {
  const changes = partChanges(memories);
  const largest = Math.max(...changes.map(({ series }) => Math.abs(changeOf(series))));
  return changes.filter(({ series }) => Math.abs(changeOf(series)) > largest / 50);
}

export function memoryChangeText(memories: ProcessMemory[]): string {
  const [first, last] = [memories[0], memories[memories.length - 1]];
  const whole = memories.every(({ isComplete }) => isComplete)
    ? 'The process’s memory'
    : 'The memory that could be accounted for';
  const course = `${whole} went from ${formatBytes(first.bytes)} to ${formatBytes(last.bytes)} (resident: about ${formatBytes(first.resident)} to ${formatBytes(last.resident)}).`;
  const [{ name, series }] = partChanges(memories);
  if (changeOf(series) <= 0) return `${course} No part is larger than it was at first.`;
  const steps = series.length > 2 && growsThroughout(series) ? ' It grew at every step.' : '';
  return `${course} The part “${name}” grew most: by ${formatBytes(changeOf(series))}.${steps}`;
}
