import type { Crash } from '../../../../shared/contract.ts';
import type { Problem } from '../../../../shared/input/problems.ts';
import type { DumpedMemory, ProcessReader, Runtime, RuntimeModels } from '../../../runtimes/runtime.ts';
import type { Architecture } from '../../../target/architecture.ts';
import type { AddressRange, Module, ModuleRecord } from '../../../target/module.ts';
import type { NativeThread } from '../../../target/target.ts';

export interface FatalSignal extends Pick<Crash, 'signal' | 'cause' | 'meaning' | 'faultAddress'> {
  threadId: number;
  /** Where the program sent it itself. `unknown` if the dump does not say whether it did. */
  sentTo?: 'thread' | 'process' | 'unknown';
}

/** What a core or minidump says about its process, before any other file is looked for. */
export interface ProcessDump extends DumpedMemory {
  /** For people: `Core dump`. */
  facts: string[];
  /** The modules of other systems are not ELF files, and are not read. */
  system: 'Linux' | 'Windows' | 'macOS';
  pid?: number;
  /** These two are as in `Target`, and only of a dump that `holdsHeap`. */
  writable?: AddressRange[];
  firstStack?: number;
  /** Sorted. Absent if the dump does not list them. */
  mappedFiles?: AddressRange[];
  /** Says how much of its end is missing, if any is. */
  truncation?: Problem | null;
  /** The user's data: its `HOME`. */
  home?: string;
  architecture: Architecture;
  /** Sorted. What could be run, as far as the dump says, in modules or not. */
  executable: AddressRange[];
  threads: NativeThread[];
  /** The libraries that only the executable leads to, given its file if that was found. */
  moreModules?(executable: Module | null): ModuleRecord[];
  fatalSignal: FatalSignal | null;
}

export type NamedReader = ProcessReader & Pick<Runtime, 'name'>;
export type NamedModels = RuntimeModels & Pick<Runtime, 'name'>;
