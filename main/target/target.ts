import type { Architecture } from './architecture.ts';
import type { Memory } from './memory.ts';
import type { AddressRange, Module } from './module.ts';

export interface NativeThread {
  id: number;
  name: string | null;
  registers: Record<string, number>;
}

/** A stopped process. */
export interface Target {
  architecture: Architecture;
  memory: Memory;
  /** The ranges that the dump itself holds. */
  dumped: AddressRange[];
  /** Executable memory that belongs to no module, such as what GHCi has linked. */
  generatedCode: AddressRange[];
  /** Sorted by address. */
  modules: Module[];
  threads: NativeThread[];
}
