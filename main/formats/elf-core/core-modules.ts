// Which executable and libraries a core's process had loaded.
import { InputError } from '../../../shared/input/problems.ts';
import { type Elf, isElf } from '../../debuginfo/elf.ts';
import { readCString, readU64 } from '../../io/input-file.ts';
import { fromDumpedElf } from '../../target/locate-modules.ts';
import type { Memory } from '../../target/memory.ts';
import { type AddressRange, type ModuleRecord, rangeAt, VDSO } from '../../target/module.ts';
import { LIBRARY_NAME, linkerRecordOf, valueOf } from '../common/process/linker.ts';

const AT_PHDR = 3;
const AT_ENTRY = 9;
export const AT_EXECFN = 31;
const AT_SYSINFO_EHDR = 33;
const PAGE_BYTES = 4096;
const MAX_LIBRARIES = 10_000;
const MAX_ENVIRONMENT_BYTES = 32_768;
const ENVIRONMENT_STEP = 256;

export interface Mapping extends AddressRange {
  path: string;
  atFileStart: boolean;
}

/** Reads an NT_FILE note. */
export function readMappings(data: Buffer): Mapping[] {
  const count = data.length < 16 ? Infinity : readU64(data, 0);
  const namesOffset = 16 + count * 24;
  const names = namesOffset > data.length ? [] : data.toString('utf8', namesOffset).split('\0');
  if (names.length < count)
    throw new InputError('the core is damaged: its list of mapped files is incomplete.');
  return names.slice(0, count).map((name, index) => ({
    path: name.replace(/ \(deleted\)$/, ''),
    start: readU64(data, 16 + index * 24),
    end: readU64(data, 24 + index * 24),
    atFileStart: readU64(data, 32 + index * 24) === 0,
  }));
}

function recordOf(
  memory: Memory,
  path: string,
  { start, end }: AddressRange,
  isExecutable = false,
): ModuleRecord {
  return { path, start, end, isExecutable, buildId: fromDumpedElf(memory, start, (elf) => elf.buildId()) };
}

export function vdsoOf(memory: Memory, auxiliary: Buffer, segments: AddressRange[]): ModuleRecord[] {
  const start = valueOf(auxiliary, AT_SYSINFO_EHDR);
  const segment = start > 0 && rangeAt(segments, start);
  return segment ? [recordOf(memory, VDSO, { start, end: segment.end })] : [];
}

/** A page of the cache is far longer than these few bytes. */
function bytesOnce(memory: Memory, start: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  memory.readInto(bytes, start);
  return bytes;
}

export function mappedModules(mappings: Mapping[], memory: Memory, auxiliary: Buffer): ModuleRecord[] {
  const entry = valueOf(auxiliary, AT_ENTRY);
  // A small file's first page can be mapped once for each segment, so a module is a run of one path.
  const files: Mapping[] = [];
  for (const mapping of mappings) {
    const last = files.at(-1);
    if (last?.atFileStart && last.path === mapping.path) last.end = mapping.end;
    else files.push({ ...mapping });
  }
  return files.flatMap((file) => {
    const { atFileStart, path, start, end } = file;
    const isExecutable = start <= entry && entry < end;
    const isModule = memory.has(start) ? isElf(bytesOnce(memory, start, 4)) : LIBRARY_NAME.test(path);
    return atFileStart && (isExecutable || isModule) ? [recordOf(memory, path, file, isExecutable)] : [];
  });
}

/** For a core that lists no files, as qemu-user's do. `name` serves if the path was not dumped. */
export function executableByHeaders(
  memory: Memory,
  auxiliary: Buffer,
  segments: AddressRange[],
  name: string,
): ModuleRecord[] {
  const [headers, entry] = [valueOf(auxiliary, AT_PHDR), valueOf(auxiliary, AT_ENTRY)];
  const end = rangeAt(segments, entry)?.end;
  if (end === undefined) return [];
  const path = memory.cString(valueOf(auxiliary, AT_EXECFN)) || name;
  return [{ ...recordOf(memory, path, { start: headers - (headers % PAGE_BYTES), end }, true), entry }];
}

/** The dynamic linker's own list. `elf` is the executable's file, if that was found. */
export function linkedLibraries(
  memory: Memory,
  executable: ModuleRecord,
  elf: Elf | null,
  segments: AddressRange[],
): ModuleRecord[] {
  const debug = linkerRecordOf(memory, executable, elf);
  if (!debug) return [];
  const libraries: ModuleRecord[] = [];
  const seen = new Set<number>();
  // r_debug has the list at 8. An entry is the bias, the name, the dynamic section and the next entry.
  let link = memory.word(debug + 8);
  for (
    ;
    memory.has(link, 32) && !seen.has(link) && seen.size < MAX_LIBRARIES;
    link = memory.word(link + 24)
  ) {
    seen.add(link);
    const [start, path, dynamic] = [
      memory.word(link),
      memory.cString(memory.word(link + 8)),
      memory.word(link + 16),
    ];
    const end = rangeAt(segments, dynamic)?.end;
    if (path.includes('/') && end !== undefined)
      libraries.push({ ...recordOf(memory, path, { start, end }), dynamic });
  }
  return libraries;
}

/**
 * Its `HOME`, or else `~LOGIN`. The environment that a program started with lies just before its path, at the top
 * of its stack.
 */
export function homeOf(memory: Memory, auxiliary: Buffer): string | undefined {
  const end = valueOf(auxiliary, AT_EXECFN);
  let start = end;
  while (end - start < MAX_ENVIRONMENT_BYTES && memory.has(start - ENVIRONMENT_STEP, ENVIRONMENT_STEP))
    start -= ENVIRONMENT_STEP;
  const variables = Buffer.concat([Buffer.of(0), bytesOnce(memory, start, end - start)]);
  const given = (name: string): string | undefined => {
    const mark = `\0${name}=`;
    const at = variables.lastIndexOf(mark);
    return at < 0 ? undefined : readCString(variables, at + mark.length);
  };
  const login = given('USER') || given('LOGNAME');
  return given('HOME') || (login && `~${login}`);
}
