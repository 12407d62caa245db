import type { DebugInfo } from '../debuginfo/debug-info.ts';
import type { Segment } from '../debuginfo/elf.ts';
import type { Architecture } from './architecture.ts';
import type { Memory } from './memory.ts';
import type { AddressRange, Module, ModuleRecord } from './module.ts';

export interface NativeThread {
  id: number;
  name: string | null;
  registers: Record<string, number>;
  /** The same with all their 64 bits, in the order of `Architecture.registers`, and the vector registers. */
  exact?: { general: Buffer; vector?: Buffer };
}

/** A loaded executable or library, whether or not its file was found. */
export interface LoadedImage extends AddressRange {
  name: string;
  record: ModuleRecord;
  /** Run-time address minus the address stated in the file. */
  bias: number;
  /** From its file or from the dump. None if neither has its headers. */
  segments: Segment[];
  module: Module | null;
  debug: DebugInfo | null;
}

/** A stopped process. */
export interface Target {
  architecture: Architecture;
  memory: Memory;
  /** The ranges that the dump itself holds. */
  dumped: AddressRange[];
  /** Those of them that the process could write to: one for each mapping, sorted. */
  writable: AddressRange[];
  /** An address on the first thread's stack, or 0. */
  firstStack: number;
  /** The dump lacks its end. */
  isCut: boolean;
  /** Sorted by address. */
  images: LoadedImage[];
  /** Executable memory that belongs to no module, such as what GHCi has linked. */
  generatedCode: AddressRange[];
  /** Those whose files were found. */
  modules: Module[];
  threads: NativeThread[];
}
