// What a Linux core says about its process, before any other file is looked for.
import { formatBytes } from '../../../shared/text/format.ts';
import { InputError, type Problem } from '../../../shared/input/problems.ts';
import { Elf, ET_CORE, type Note, PF_W, PF_X } from '../../debuginfo/elf.ts';
import { type ByteSource, readCString, readU64 } from '../../io/input-file.ts';
import { AARCH64, type Architecture, ARCHITECTURES, readRegisters } from '../../target/architecture.ts';
import { Memory } from '../../target/memory.ts';
import { type AddressRange, byStart } from '../../target/module.ts';
import type { NativeThread } from '../../target/target.ts';
import type { ProcessDump } from '../common/process/dump.ts';
import { valueOf, withLinkedProgram } from '../common/process/linker.ts';
import { asRaised, describeSignal, SIGINFO } from '../common/process/signals.ts';
import {
  AT_EXECFN,
  executableByHeaders,
  homeOf,
  linkedLibraries,
  mappedModules,
  readMappings,
  vdsoOf,
} from './core-modules.ts';

const NT_PRSTATUS = 1;
const NT_FPREGSET = 2;
const NT_PRPSINFO = 3;
const NT_AUXV = 6;
const NT_ARM_TLS = 0x401;
const NT_ARM_PAC_MASK = 0x406;
const NT_FILE = 0x46494c45;
const NT_SIGINFO = 0x53494749;
const STATUS = { signal: 12, threadId: 32, registers: 112 };
const PROCESS = { id: 24, name: 40, size: 56 };
const SI_TKILL = -6;

const OTHER_MACHINES: Record<number, string> = { 21: 'PowerPC', 243: 'RISC-V', 258: 'LoongArch' };

type NoteData = (type: number, minBytes?: number) => Buffer | undefined;

/** The kernel writes the threads first, so what it wrote of a core can be read. gcore writes them last. */
function truncationOf(elf: Elf): Problem | null {
  const needed = elf.segments.reduce(
    (end, { fileOffset, fileSize }) => (fileSize > 0 ? Math.max(end, fileOffset + fileSize) : end),
    0,
  );
  if (needed <= elf.source.size) return null;
  const cause = `core is truncated: ${formatBytes(needed - elf.source.size)} of its ${formatBytes(needed)} are missing`;
  const remedy = 'Copy it again, or dump again with enough disk space and `ulimit -c unlimited`.';
  if (!elf.notes().some(({ type }) => type === NT_PRSTATUS))
    throw new InputError(`the ${cause}, and its threads with them. ${remedy}`);
  return { message: `The ${cause}, so stacks may end early and the heap is incomplete. ${remedy}` };
}

function architectureOf({ machine }: Elf): Architecture {
  const architecture = ARCHITECTURES.find((known) => known.machine === machine);
  if (architecture) return architecture;
  const known = ARCHITECTURES.map(({ name }) => name).join(' and ');
  const name = OTHER_MACHINES[machine] ?? `ELF machine ${machine}`;
  throw new InputError(`the core is from ${name}. Stillframe reads cores from ${known}.`);
}

/** The lowest bit of the kernel's mask for code is the first that a signature takes. */
function withSignatureMask(architecture: Architecture, masks: Buffer | undefined): Architecture {
  const high = architecture === AARCH64 ? (masks?.readInt32LE(12) ?? 0) : 0;
  return high === 0 ? architecture : { ...architecture, addressBits: 63 - Math.clz32(high & -high) };
}

function readThread({ data }: Note, architecture: Architecture): NativeThread {
  if (data.length < STATUS.registers + architecture.registers.length * 8) {
    throw new InputError("the core is damaged: a thread's registers are incomplete.");
  }
  const registers = readRegisters(data, STATUS.registers, architecture.registers, architecture);
  return {
    id: data.readUInt32LE(STATUS.threadId),
    name: null,
    registers,
    exact: { general: data.subarray(STATUS.registers) },
  };
}

/** A thread's other notes follow its status. */
function readThreads(notes: Note[], architecture: Architecture): NativeThread[] {
  const threads: NativeThread[] = [];
  for (const note of notes) {
    const last = threads.at(-1);
    if (note.type === NT_PRSTATUS) threads.push(readThread(note, architecture));
    else if (note.type === NT_FPREGSET && last?.exact) last.exact.vector = note.data;
    else if (note.type === NT_ARM_TLS && last && note.data.length >= 8)
      last.registers[architecture.threadPointer] = readU64(note.data, 0);
  }
  return threads;
}

/** The thread that took the signal comes first. */
function howItEnded(note: NoteData, byDebugger: boolean): Pick<ProcessDump, 'facts' | 'fatalSignal'> {
  const alive = { facts: [], fatalSignal: null };
  const status = note(NT_PRSTATUS, STATUS.registers);
  if (!status) return alive;
  const info = note(NT_SIGINFO, SIGINFO.size);
  const code = info?.readInt32LE(SIGINFO.code) ?? 0;
  const address = info?.readBigUInt64LE(SIGINFO.address) ?? 0n;
  const fatalSignal = describeSignal(
    status.readUInt16LE(STATUS.signal),
    code,
    address,
    status.readUInt32LE(STATUS.threadId),
  );
  if (!fatalSignal || (byDebugger && fatalSignal.signal === 'SIGTRAP')) return alive;
  // Sending a signal is a way to get a dump, and says nothing against the thread that happens to take it.
  const sender = code <= 0 ? info?.readUInt32LE(SIGINFO.sender) : undefined;
  const wasSent =
    sender !== undefined && sender !== note(NT_PRPSINFO, PROCESS.size)?.readUInt32LE(PROCESS.id);
  if (wasSent || fatalSignal.signal === 'SIGQUIT')
    return { facts: [`ended from outside by ${fatalSignal.signal}`], fatalSignal: null };
  if (!info) return { facts: [], fatalSignal: { ...fatalSignal, sentTo: 'unknown' } };
  const sentTo = code === SI_TKILL ? 'thread' : 'process';
  return { facts: [], fatalSignal: code > 0 ? fatalSignal : asRaised(fatalSignal, sentTo) };
}

export function readCoreFile(source: ByteSource): ProcessDump {
  const elf = new Elf(source);
  if (elf.type !== ET_CORE) {
    throw new InputError(
      'it is a program or library, not a core dump. Dump the running process with `gcore PID`.',
    );
  }
  const machine = architectureOf(elf);
  const truncation = truncationOf(elf);
  const loads = elf.loads
    .map((load) => ({ ...load, start: load.address, end: load.address + load.memorySize }))
    .sort(byStart);
  const regions = loads
    .map(({ start, fileSize, fileOffset: offset, flags }) => {
      return { start, end: start + Math.min(fileSize, source.size - offset), source, offset, flags };
    })
    .filter(({ start, end }) => end > start);
  const memory = new Memory(regions);

  const allNotes = [...elf.notes()];
  const notes = allNotes.filter(({ owner }) => owner === 'CORE' || owner === 'LINUX');
  const note: NoteData = (wanted, minBytes = 0) =>
    notes.find(({ type, data }) => type === wanted && data.length >= minBytes)?.data;
  const architecture = withSignatureMask(machine, note(NT_ARM_PAC_MASK, 16));
  const auxiliary = note(NT_AUXV) ?? Buffer.alloc(0);
  const files = note(NT_FILE);
  const mappings = files ? readMappings(files) : [];
  const name = readCString(note(NT_PRPSINFO)?.subarray(PROCESS.name, PROCESS.size) ?? Buffer.alloc(0), 0);
  const listed = files
    ? withLinkedProgram(mappedModules(mappings, memory, auxiliary), memory)
    : executableByHeaders(memory, auxiliary, loads, name);
  const program = listed.find(({ isExecutable }) => isExecutable);
  if (!program) throw new InputError('the core is damaged: it does not say which program was running.');

  // V8 maps a part of its executable a second time, and gcore leaves out the segment for that.
  const remapped: AddressRange[] = mappings.filter(({ path }) => path === program.path);
  const { facts, fatalSignal } = howItEnded(
    note,
    allNotes.some(({ owner }) => owner === 'GDB'),
  );
  return {
    facts: ['Core dump', ...(machine === AARCH64 ? [machine.name] : []), ...facts],
    system: 'Linux',
    pid: note(NT_PRPSINFO, PROCESS.size)?.readUInt32LE(PROCESS.id),
    home: homeOf(memory, auxiliary),
    architecture,
    holdsHeap: true,
    writable: regions.filter(({ flags }) => flags & PF_W).map(({ start, end }) => ({ start, end })),
    firstStack: valueOf(auxiliary, AT_EXECFN),
    mappedFiles: files && mappings,
    truncation,
    regions,
    memory,
    executable: [...loads.filter(({ flags }) => flags & PF_X), ...remapped].sort(byStart),
    threads: readThreads(notes, architecture),
    modules: [...listed, ...vdsoOf(memory, auxiliary, loads)].sort(byStart),
    moreModules: files
      ? undefined
      : (found) =>
          linkedLibraries(
            found ? new Memory(found.regions(false), regions) : memory,
            program,
            found?.elf ?? null,
            loads,
          ),
    fatalSignal,
  };
}
