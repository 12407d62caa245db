// Where all of a dumped process's memory is.

export const MEMORY_KINDS = [
  // A garbage collector's own memory.
  'live',
  'garbage',
  'pinned-waste',
  'spare',
  'malloc-used',
  'malloc-free',
  'stack',
  'static',
  'other',
] as const;
export type MemoryKind = (typeof MEMORY_KINDS)[number];

/**
 * Objects of the graph that are outside the heap's own totals. `pinned`: the dead space of pinned blocks.
 * `malloc`: the C side of a program that has a heap of its own. `unreachable`: blocks of malloc that no root reaches.
 * `finalizing`: those that only the finalizers of dead objects reach.
 */
export const AREAS = ['pinned', 'malloc', 'unreachable', 'finalizing'] as const;
export type Area = (typeof AREAS)[number];
/** `heap` stands for the heap's own objects. */
export const HEAP_AREAS = ['heap', ...AREAS] as const;
export type HeapArea = (typeof HEAP_AREAS)[number];
export type DeadArea = Extract<Area, 'unreachable' | 'finalizing'>;

export type OutsideTotals = Partial<Record<Area, { objects: number; bytes: number }>>;

export const isDeadArea = (area?: Area | null): area is DeadArea =>
  area === 'unreachable' || area === 'finalizing';

export interface MemoryPart {
  kind: MemoryKind;
  /** Several parts can have one kind. No two have one name. */
  name: string;
  bytes: number;
  /** About how much of it was resident. Null where that was not estimated for this part alone. */
  resident: number | null;
}

/** What a part is, where its kind has several. Any other part goes by its kind. */
export type PartRole =
  | MemoryKind
  | 'nursery'
  | 'free-blocks'
  | 'descriptors'
  | 'returned'
  | 'event-buffers'
  | 'released'
  | 'free-spans'
  | 'thread-stacks'
  | 'free-pools'
  | 'pool-overhead'
  | 'rounding'
  | 'malloc'
  | 'unreachable'
  | 'finalizing'
  | 'thread-caches'
  | 'main-arena'
  | 'thread-arenas';

export interface MemoryRow extends MemoryPart {
  role: PartRole;
}

export interface ProcessMemory {
  /** The sum of the rows. */
  bytes: number;
  /** An estimate of anonymous resident memory, from the pages that are not all zeros. */
  resident: number;
  /** False if the dump has holes, so that the process may have had more. */
  isComplete: boolean;
  /** In the order of `MEMORY_KINDS`. None is empty. */
  rows: MemoryRow[];
}
