// The stored account of a core's memory, with what each part is.
import type { PartRole, ProcessMemory } from '../../../shared/contract.ts';
import type { MemoryAccount } from '../../models/memory.ts';
import { PYTHON_PARTS } from '../../runtimes/cpython/memory-parts.ts';
import { GHC_PARTS } from '../../runtimes/ghc/memory-parts.ts';
import { GO_PARTS } from '../../runtimes/go/memory-parts.ts';
import { NATIVE_PARTS } from '../../runtimes/malloc/memory-parts.ts';

const ROLES: ReadonlyMap<string, PartRole> = new Map([
  [GHC_PARTS.nursery, 'nursery'],
  [GHC_PARTS.free, 'free-blocks'],
  [GHC_PARTS.slop, 'descriptors'],
  [GHC_PARTS.returned, 'returned'],
  [GHC_PARTS.eventBuffers, 'event-buffers'],
  [GO_PARTS.released, 'released'],
  [GO_PARTS.free, 'free-spans'],
  [GO_PARTS.stacks, 'thread-stacks'],
  [PYTHON_PARTS.free, 'free-pools'],
  [PYTHON_PARTS.overhead, 'pool-overhead'],
  [NATIVE_PARTS.rounding, 'rounding'],
  [NATIVE_PARTS.used, 'malloc'],
  [NATIVE_PARTS.unreachable, 'unreachable'],
  [NATIVE_PARTS.finalizing, 'finalizing'],
  [NATIVE_PARTS.cached, 'thread-caches'],
  [NATIVE_PARTS.freeInMain, 'main-arena'],
  [NATIVE_PARTS.freeInOthers, 'thread-arenas'],
]);

export const processMemory = ({ parts, resident }: MemoryAccount, isComplete: boolean): ProcessMemory => ({
  bytes: parts.reduce((sum, { bytes }) => sum + bytes, 0),
  resident,
  isComplete,
  rows: parts.map((part) => ({ ...part, role: ROLES.get(part.name) ?? part.kind })),
});
