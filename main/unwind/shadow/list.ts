// The one walker over a runtime's linked lists: of frames, and of the threads and fragments that lead to them.
import type { Memory } from '../../target/memory.ts';

export interface ListLayout {
  /** Where a node keeps the address of the next. */
  link: number;
  /** How much of a node must be readable. */
  bytes: number;
}

export type ListEnd = 'complete' | 'unreadable' | 'loop' | 'damaged' | 'truncated';

export interface List {
  nodes: number[];
  end: ListEnd;
}

export const WORD = 8;
const MAX_NODES = 4_000_000;

/** Without the top byte, in which Android's allocator keeps a tag. What the dump lacks reads as 0. */
export function pointerAt(memory: Memory, address: number): number {
  return (memory.u32(address + 4) & 0xff_ffff) * 2 ** 32 + memory.u32(address);
}

/** Visits no node twice, even in different lists, so all its walks together end however the links run. */
export class ListWalker {
  private readonly memory: Memory;
  private readonly seen = new Set<number>();

  constructor(memory: Memory) {
    this.memory = memory;
  }

  walk(head: number, { link, bytes }: ListLayout): List {
    const { memory, seen } = this;
    const nodes: number[] = [];
    for (let node = head; node !== 0; node = pointerAt(memory, node + link)) {
      if (node % WORD !== 0) return { nodes, end: 'damaged' };
      if (!memory.has(node, Math.max(bytes, link + WORD))) return { nodes, end: 'unreadable' };
      if (seen.has(node)) return { nodes, end: 'loop' };
      if (seen.size === MAX_NODES) return { nodes, end: 'truncated' };
      seen.add(node);
      nodes.push(node);
    }
    return { nodes, end: 'complete' };
  }
}
