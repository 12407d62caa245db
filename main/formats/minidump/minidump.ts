import { InputError } from '../../../shared/input/problems.ts';
import { readU64 } from '../../io/input-file.ts';
import { AARCH64, type Architecture, readRegisters, X86_64 } from '../../target/architecture.ts';
import { Memory, type Region } from '../../target/memory.ts';
import { type AddressRange, byStart, type ModuleRecord, rangeAt, VDSO } from '../../target/module.ts';
import type { NativeThread } from '../../target/target.ts';
import type { ProcessDump } from '../common/process/dump.ts';
import { withLinkedProgram } from '../common/process/linker.ts';
import { EXCEPTION, readFatalSignal } from './exceptions.ts';
import { damaged, records, Streams } from './streams.ts';

const STREAM = {
  threads: 3,
  modules: 4,
  memory: 5,
  exception: 6,
  system: 7,
  memory64: 9,
  threadNames: 24,
  crashpad: 0x43500001,
  status: 0x47670004,
  maps: 0x47670009,
};
const THREAD = { id: 0, stack: 24, context: 40, size: 48 };
const MODULE = { base: 0, length: 8, name: 20, codeView: 76, size: 108 };
const MAX_CODE_VIEW_BYTES = 68;

interface Processor {
  architecture: Architecture;
  /** Where these are in a thread's context. */
  offset: number;
  registers: string[];
}

const ARM64: Processor = { architecture: AARCH64, offset: 8, registers: AARCH64.registers };
const PROCESSORS: Record<number, Processor | undefined> = {
  9: {
    architecture: X86_64,
    offset: 0x78,
    registers: 'rax rcx rdx rbx rsp rbp rsi rdi r8 r9 r10 r11 r12 r13 r14 r15 rip'.split(' '),
  },
  12: ARM64,
  0x8003: ARM64,
};

const SYSTEMS: Record<number, ProcessDump['system'] | undefined> = {
  2: 'Windows',
  0x8101: 'macOS',
  0x8102: 'macOS',
  0x8201: 'Linux',
  0x8203: 'Linux',
};

function readRegions(streams: Streams, threads: Buffer[]): Region[] {
  const { source } = streams;
  const region = (start: number, size: number, offset: number): Region => {
    if (size > 0 && offset + size > source.size)
      throw new InputError('the minidump is truncated. Copy it again.');
    return { start, end: start + size, source, offset };
  };
  const all = [...streams.list(STREAM.memory, 16), ...threads.map((thread) => thread.subarray(THREAD.stack))]
    // In a dump of all memory, a stack's own offset is left at 0.
    .filter((record) => record.readUInt32LE(12) > 0)
    .map((record) => region(readU64(record, 0), record.readUInt32LE(8), record.readUInt32LE(12)));
  const whole = streams.stream(STREAM.memory64, 16);
  let offset = whole ? readU64(whole, 8) : 0;
  for (const record of whole ? records(whole.subarray(16), readU64(whole, 0), 16) : []) {
    all.push(region(readU64(record, 0), readU64(record, 8), offset));
    offset += readU64(record, 8);
  }
  // The lists repeat each other.
  let covered = 0;
  return all.sort(byStart).flatMap((one) => {
    const start = Math.max(one.start, covered);
    covered = Math.max(covered, one.end);
    return start < one.end ? [{ ...one, start, offset: one.offset + start - one.start }] : [];
  });
}

interface Mapping extends AddressRange {
  isCode: boolean;
  path: string;
}

/** A copy of /proc/PID/maps. */
function readMaps(streams: Streams): Mapping[] {
  const lines = streams
    .stream(STREAM.maps)
    ?.toString()
    .matchAll(/^([\da-f]+)-([\da-f]+) ..(.). \S+ \S+ \S+ *(.*?)(?: \(deleted\))?$/gm);
  return Array.from(lines ?? [], ([, start, end, run, path]) => ({
    start: parseInt(start, 16),
    end: parseInt(end, 16),
    isCode: run === 'x',
    path,
  })).sort(byStart);
}

/** An ELF build ID; or the GUID of a Windows or macOS module, where an old Breakpad puts a build ID's start. */
function buildIdOf(codeView: Buffer): string | null {
  const kind = codeView.toString('latin1', 0, 4);
  const id = kind === 'LEpB' ? codeView.subarray(4) : codeView.subarray(4, kind === 'RSDS' ? 20 : 4);
  return id.some(Boolean) ? id.toString('hex') : null;
}

function readModules(streams: Streams, maps: Mapping[]): ModuleRecord[] {
  // lldb's sizes cover only the first segment, so a module reaches as far as its run of mappings.
  const runs: Mapping[] = [];
  for (const mapping of maps.filter(({ path }) => path !== '')) {
    const last = runs.at(-1);
    if (last?.path === mapping.path) last.end = mapping.end;
    else runs.push({ ...mapping });
  }
  const modules = streams.list(STREAM.modules, MODULE.size).map((record, index) => {
    const start = readU64(record, MODULE.base);
    const run = rangeAt(runs, start);
    const name = streams.text(record.readUInt32LE(MODULE.name));
    // Crashpad names a library without its folder.
    const path = run && !name.startsWith('/') ? run.path : name;
    return {
      path: /^(?:linux-(?:gate|vdso)\.so|\[vdso\])/.test(name) ? VDSO : path,
      start,
      end: Math.max(start + record.readUInt32LE(MODULE.length), run?.start === start ? run.end : 0),
      isExecutable: index === 0,
      buildId: buildIdOf(streams.located(record, MODULE.codeView, MAX_CODE_VIEW_BYTES)),
    };
  });
  return modules.sort(byStart);
}

function readThreads(
  streams: Streams,
  list: Buffer[],
  processor: Processor,
  exception: Buffer | undefined,
): NativeThread[] {
  const { architecture, offset, registers } = processor;
  const names = new Map(
    streams
      .list(STREAM.threadNames, 12)
      .map((record) => [record.readUInt32LE(0), streams.text(readU64(record, 4))]),
  );
  const size = offset + registers.length * 8;
  return list.map((record) => {
    const id = record.readUInt32LE(THREAD.id);
    // The list shows the faulting thread inside the handler that wrote the dump.
    const faulted =
      exception?.readUInt32LE(EXCEPTION.threadId) === id && exception.readUInt32LE(EXCEPTION.context) > 0;
    const context = faulted
      ? streams.located(exception, EXCEPTION.context, size)
      : streams.located(record, THREAD.context, size);
    return {
      id,
      name: names.get(id) || null,
      // The thread that wrote a dump of its own process may have none.
      registers: context.length < size ? {} : readRegisters(context, offset, registers, architecture),
    };
  });
}

/** Breakpad may leave `si_code` out. But 0 is also that of `kill`, whose address is the sender's process and user. */
function couldBeFault(streams: Streams, address: bigint): boolean {
  if (streams.stream(STREAM.crashpad)) return false;
  const user = /^Uid:\s+([1-9]\d*)/m.exec(streams.stream(STREAM.status)?.toString() ?? '')?.[1];
  return user !== String(address >> 32n);
}

export function readMinidump(source: Streams['source']): ProcessDump {
  const streams = new Streams(source);
  const info = streams.stream(STREAM.system, 24);
  if (!info) throw damaged('it does not say which system it is from');
  const processor = PROCESSORS[info.readUInt16LE(0)];
  const system = SYSTEMS[info.readUInt32LE(20)];
  if (!processor || !system) {
    throw new InputError(
      'the minidump is of a 32-bit program or an unknown system. Stillframe reads those of x86-64 and AArch64 programs on Linux, Windows and macOS.',
    );
  }
  const { architecture } = processor;
  const threads = streams.list(STREAM.threads, THREAD.size);
  const exception = streams.stream(STREAM.exception, EXCEPTION.size);
  const regions = readRegions(streams, threads);
  const maps = readMaps(streams);
  const memory = new Memory(regions);
  const modules = readModules(streams, maps);
  const stopped = readThreads(streams, threads, processor, exception);
  const isFaultAddress = (address: bigint, threadId: number): boolean => {
    // lldb gives the program counter instead. A jump to nowhere does too, but that is in no module.
    const pc = stopped.find(({ id }) => id === threadId)?.registers[architecture.pc];
    return !(pc === Number(address) && rangeAt(modules, pc)) && couldBeFault(streams, address);
  };
  return {
    facts: ['Minidump', system, architecture.name],
    system,
    architecture:
      system === 'macOS' && architecture.addressBits ? { ...architecture, addressBits: 47 } : architecture,
    holdsHeap: false,
    regions,
    memory,
    executable: maps.filter(({ isCode }) => isCode),
    threads: stopped,
    modules: system === 'Linux' ? withLinkedProgram(modules, memory) : modules,
    fatalSignal: exception ? readFatalSignal(exception, system, isFaultAddress) : null,
  };
}
