import type { MemoryPart } from '../../shared/contract.ts';

/** An allocator's record that contradicts the others. */
export interface HeapDamage {
  /** `list`: a free list leads astray. `header`: a block's size cannot be right. */
  record: 'list' | 'header';
  /** Of the last block that was sound, or 0. */
  after: number;
  /** A thread may have been changing the record when the dump was taken. */
  mayBeBusy: boolean;
}

/** What a core shows of its process's memory, besides the objects. */
export interface MemoryAccount {
  parts: MemoryPart[];
  resident: number;
  /** Sentences on the memory that was not traced. */
  gaps: string[];
  damage: HeapDamage | null;
}
