// What the dynamic linker leaves in a process.
import { baseName } from '../../../../shared/text/format.ts';
import { type Elf, PT_DYNAMIC } from '../../../debuginfo/elf.ts';
import { readU64 } from '../../../io/input-file.ts';
import { fromDumpedElf } from '../../../target/locate-modules.ts';
import type { Memory } from '../../../target/memory.ts';
import { type ModuleRecord, VDSO } from '../../../target/module.ts';

const DT_DEBUG = 21;
const MAX_DYNAMIC_BYTES = 4096;
const LINKER_NAME = /^ld(?:-[\w.-]+)?\.so(?:\.\d+)*$/;
export const LIBRARY_NAME = /\.so(?:\.|$)/;

/** In a list of tags and values, such as the auxiliary vector or a dynamic section. 0 if it is not there. */
export function valueOf(list: Buffer, tag: number): number {
  for (let at = 0; at + 16 <= list.length; at += 16)
    if (readU64(list, at) === tag) return readU64(list, at + 8);
  return 0;
}

/** The address of `r_debug`, which the linker writes into the program and no library. Else 0. */
export function linkerRecordOf(memory: Memory, { start }: ModuleRecord, file: Elf | null): number {
  const headers = file ?? fromDumpedElf(memory, start, (dumped) => dumped);
  const dynamic = headers?.segments.find(({ type }) => type === PT_DYNAMIC);
  const first = headers?.loads.at(0);
  if (!dynamic || !first) return 0;
  const address = start - first.address + first.fileOffset + dynamic.address;
  return valueOf(memory.bytes(address, Math.min(dynamic.memorySize, MAX_DYNAMIC_BYTES)), DT_DEBUG);
}

/** After `ld.so PROGRAM`, a dump gives the linker as the executable. This gives that role to the program. */
export function withLinkedProgram(modules: ModuleRecord[], memory: Memory): ModuleRecord[] {
  const started = modules.find(({ isExecutable }) => isExecutable);
  if (!started || linkerRecordOf(memory, started, null) !== 0) return modules;
  const others = modules.filter((module) => module !== started && module.path !== VDSO);
  // A minidump has too little memory to tell by, so it goes by names.
  const program =
    others.find((module) => linkerRecordOf(memory, module, null) !== 0) ??
    (LINKER_NAME.test(baseName(started.path)) && others.find(({ path }) => !LIBRARY_NAME.test(path)));
  return program ? modules.map((module) => ({ ...module, isExecutable: module === program })) : modules;
}
