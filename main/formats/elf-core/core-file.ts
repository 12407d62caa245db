// What a Linux core says about its process, before any other file is looked for.
import { formatBytes } from '../../../shared/format.ts';
import { InputError } from '../../../shared/problems.ts';
import { Elf, ET_CORE, isElf, type Note, PF_X } from '../../debuginfo/elf.ts';
import { type ByteSource, readU64 } from '../../io/input-file.ts';
import { type Architecture, ARCHITECTURES } from '../../target/architecture.ts';
import { Memory, type Region } from '../../target/memory.ts';
import { type AddressRange, type ModuleRecord, rangeAt } from '../../target/module.ts';
import type { NativeThread } from '../../target/target.ts';

const NT_PRSTATUS = 1;
const NT_AUXV = 6;
const NT_FILE = 0x46494c45;
const AT_ENTRY = 9;
const THREAD_ID_OFFSET = 32;
const REGISTERS_OFFSET = 112;

const OTHER_MACHINES: Record<number, string> = {
  21: 'PowerPC',
  183: 'AArch64',
  243: 'RISC-V',
  258: 'LoongArch',
};

export interface CoreFile {
  architecture: Architecture;
  regions: Region[];
  generatedCode: AddressRange[];
  /** Only what the core itself holds. */
  memory: Memory;
  threads: NativeThread[];
  modules: ModuleRecord[];
}

interface Mapping extends AddressRange {
  path: string;
  atFileStart: boolean;
}

function checkWhole(elf: Elf): void {
  const needed = elf.segments.reduce(
    (end, { fileOffset, fileSize }) => (fileSize > 0 ? Math.max(end, fileOffset + fileSize) : end),
    0,
  );
  if (needed <= elf.source.size) return;
  throw new InputError(
    `the core is truncated: ${formatBytes(needed - elf.source.size)} of its ${formatBytes(needed)} are missing. ` +
      'Copy it again, or dump again with enough disk space and `ulimit -c unlimited`.',
  );
}

function readThread({ data }: Note, { registers }: Architecture): NativeThread {
  if (data.length < REGISTERS_OFFSET + registers.length * 8) {
    throw new InputError("the core is damaged: a thread's registers are incomplete.");
  }
  const values = registers.map((name, index) => [name, readU64(data, REGISTERS_OFFSET + index * 8)] as const);
  return { id: data.readUInt32LE(THREAD_ID_OFFSET), registers: Object.fromEntries(values) };
}

function readMappings(data: Buffer): Mapping[] {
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

function entryPoint(auxiliaryVector: Buffer): number {
  for (let at = 0; at + 16 <= auxiliaryVector.length; at += 16) {
    if (readU64(auxiliaryVector, at) === AT_ENTRY) return readU64(auxiliaryVector, at + 8);
  }
  return 0;
}

/** Dumpers keep the first page of each module, which normally has its build ID. */
function dumpedBuildId(memory: Memory, start: number): string | null {
  const image: ByteSource = {
    size: memory.extent(start),
    readInto: (target, offset) => target.set(memory.bytes(start + offset, target.length)),
  };
  try {
    return new Elf(image).buildId();
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}

function modulesOf(mappings: Mapping[], memory: Memory, entry: number): ModuleRecord[] {
  // A small file's first page can be mapped once for each segment, so a module is a run of one path.
  const files: Mapping[] = [];
  for (const mapping of mappings) {
    const last = files.at(-1);
    if (last?.atFileStart && last.path === mapping.path) last.end = mapping.end;
    else files.push({ ...mapping });
  }
  return files
    .map(({ atFileStart, ...file }) => ({
      ...file,
      atFileStart,
      isExecutable: file.start <= entry && entry < file.end,
    }))
    .filter(({ atFileStart, isExecutable, path, start }) => {
      const isModule = memory.has(start) ? isElf(memory.bytes(start, 4)) : /\.so(\.|$)/.test(path);
      return atFileStart && (isExecutable || isModule);
    })
    .map(({ path, start, end, isExecutable }) => ({
      path,
      start,
      end,
      isExecutable,
      buildId: dumpedBuildId(memory, start),
    }));
}

export function readCoreFile(source: ByteSource): CoreFile {
  const elf = new Elf(source);
  if (elf.type !== ET_CORE) {
    throw new InputError(
      'it is a program or library, not a core dump. Dump the running process with `gcore PID`.',
    );
  }
  const architecture = ARCHITECTURES.find(({ machine }) => machine === elf.machine);
  if (!architecture) {
    const known = ARCHITECTURES.map(({ name }) => name).join(' and ');
    const machine = OTHER_MACHINES[elf.machine] ?? `ELF machine ${elf.machine}`;
    throw new InputError(`the core is from ${machine}. Stillframe reads cores from ${known}.`);
  }
  checkWhole(elf);
  const regions = elf.loads
    .filter(({ fileSize }) => fileSize > 0)
    .map(({ address, fileSize, fileOffset }) => ({
      start: address,
      end: address + fileSize,
      source,
      offset: fileOffset,
    }));
  const memory = new Memory(regions);
  const notes = [...elf.notes()].filter(({ owner }) => owner === 'CORE');
  const noteData = (wanted: number): Buffer => {
    const note = notes.find(({ type }) => type === wanted);
    if (!note)
      throw new InputError(
        'the core does not list the files that were loaded. Dump again with gcore or the kernel.',
      );
    return note.data;
  };
  const modules = modulesOf(readMappings(noteData(NT_FILE)), memory, entryPoint(noteData(NT_AUXV)));
  const generatedCode = elf.loads
    .filter(({ flags, fileSize, address }) => flags & PF_X && fileSize > 0 && !rangeAt(modules, address))
    .map(({ address, fileSize }) => ({ start: address, end: address + fileSize }));
  return {
    architecture,
    generatedCode,
    regions,
    memory,
    threads: notes.filter(({ type }) => type === NT_PRSTATUS).map((note) => readThread(note, architecture)),
    modules,
  };
}
