// The first pass: everything but the samples.
import { formatBytes, plural } from '../../../shared/text/format.ts';
import type { Problem } from '../../../shared/input/problems.ts';
import { type ByteSource, readCString, readU64 } from '../../io/input-file.ts';
import { Interner } from '../../models/interning.ts';
import { VDSO } from '../../target/module.ts';
import { Header } from './header.ts';
import { kernelAddress, type KernelRecord } from './kernel.ts';
import { type MappedFile, Processes } from './processes.ts';
import { CPU_MODE, isGuest, readRecords, RECORD, type Stop } from './records.ts';

/** What decides which other files an analysis needs. It is plain data, so that it can be kept. */
export interface Needs {
  files: MappedFile[];
  kernel: KernelRecord;
  /** Of the recording's kernel. */
  release: string | null;
}

/** What the first pass read. It is plain data, so that a worker need not make that pass again. */
export interface Outline {
  records: { type: number; misc: number; body: Uint8Array }[];
  stop: Stop;
}

export interface Survey {
  header: Header;
  processes: Processes;
  needs: Needs;
  warnings: Problem[];
  outline: Outline;
  /** Ascending offsets at which the recording can be divided. */
  cuts: number[];
}

/** The meaning of these bits of `misc` depends on the record. */
const MISC = {
  isData: 1 << 13,
  isExec: 1 << 13,
  isMadeUp: 1 << 13,
  hasBuildId: 1 << 14,
  isFiltered: 1 << 15,
};
/** The bodies' lengths before any name. */
const BODY_BYTES = { mmap: 32, mmap2: 64, comm: 8, fork: 24 };
const PROT_EXEC = 4;
/** The end of user space, unless a program asks for higher addresses. */
export const USER_END = 2 ** 48;
const MAX_FILE_BYTES = 2 ** 36;
const ANONYMOUS = /^(?:\/\/anon|\/dev\/zero|\/anon_hugepage|\/memfd:|\/SYSV|[^/]|$)/;
const SURVEYED_TYPES = new Set<number>(Object.values(RECORD).filter((type) => type !== RECORD.sample));
const KERNEL_IMAGE = '[kernel.kallsyms]';

class Surveyor {
  readonly header: Header;
  readonly processes = new Processes();
  readonly files = new Interner<string, MappedFile>();
  readonly kernel: KernelRecord = { buildId: null, anchor: null, modules: [] };
  /** Each processor's records come in runs of their own, so these wait to be sorted. */
  readonly changes: { time: number; apply: () => void }[] = [];
  /** perf may report one loss both ways. */
  readonly lost = { records: 0, samples: 0 };

  constructor(header: Header) {
    this.header = header;
  }

  add(type: number, misc: number, body: Buffer): void {
    const { processes, lost } = this;
    const time = this.header.events.timeOf(body);
    const id = (index: number): number => body.readInt32LE(index * 4);
    if (type === RECORD.mmap || type === RECORD.mmap2)
      this.addMapping(type === RECORD.mmap2, misc, body, time);
    else if (type === RECORD.comm && body.length > BODY_BYTES.comm) {
      const [pid, tid, label] = [id(0), id(1), readCString(body, BODY_BYTES.comm)];
      const rename = (): void => void (processes.tasks.at(tid, time).label = label);
      this.changes.push({
        time,
        apply: misc & MISC.isExec ? () => processes.exec(time, pid, tid, label) : rename,
      });
    } else if (type === RECORD.fork && body.length >= BODY_BYTES.fork) {
      const [pid, parentPid, tid, parentTid] = [0, 1, 2, 3].map(id);
      const apply = (): void => processes.fork(time, pid, parentPid, tid, parentTid, !(misc & MISC.isMadeUp));
      this.changes.push({ time, apply });
    } else if (type === RECORD.lost && body.length >= 16) lost.records += readU64(body, 8);
    else if (type === RECORD.lostSamples && body.length >= 8 && !(misc & MISC.isFiltered))
      lost.samples += readU64(body, 0);
    else this.header.addRecord(type, misc, body);
  }

  private addMapping(isLong: boolean, misc: number, body: Buffer, time: number): void {
    const nameAt = isLong ? BODY_BYTES.mmap2 : BODY_BYTES.mmap;
    const mode = misc & CPU_MODE.mask;
    if (body.length <= nameAt || isGuest(mode)) return;
    const path = readCString(body, nameAt).replace(/ \(deleted\)$/, '');
    const hasBuildId = isLong && misc & MISC.hasBuildId;
    const buildId = (hasBuildId && body.toString('hex', 36, 36 + Math.min(body[32], 20))) || null;
    if (mode === CPU_MODE.kernel) return this.addKernelMapping(path, buildId, body);

    const [pid, start, length, fileOffset] = [
      body.readInt32LE(0),
      ...[8, 16, 24].map((at) => readU64(body, at)),
    ];
    const isCode = isLong ? body.readUInt32LE(56) & PROT_EXEC : !(misc & MISC.isData);
    if (!isCode || length === 0 || start + length > USER_END) return;
    const hasFile = (path === VDSO || !ANONYMOUS.test(path)) && fileOffset + length <= MAX_FILE_BYTES;
    const range = { start, end: start + length, fileOffset };
    const apply = (): void => {
      const file = hasFile
        ? this.fileOf(path, buildId ?? this.header.buildIds.get(path) ?? null, range)
        : null;
      this.processes.map(pid, { ...range, time, file });
    };
    this.changes.push({ time, apply });
  }

  private fileOf(path: string, buildId: string | null, mapping: MappedFile['mapping']): MappedFile {
    const create = (): MappedFile => ({ path, buildId, isExecutable: false, mapping, size: 0 });
    const file = this.files.values[this.files.intern(`${buildId} ${path}`, create)];
    file.size = Math.max(file.size, mapping.fileOffset + mapping.end - mapping.start);
    return file;
  }

  /** The kernel's mapping is named after one of its symbols, and its file offset is that symbol's address. */
  private addKernelMapping(path: string, buildId: string | null, body: Buffer): void {
    const addressAt = (at: number): number => kernelAddress(body.readUInt32LE(at + 4), body.readUInt32LE(at));
    if (path.startsWith(KERNEL_IMAGE)) {
      this.kernel.buildId = buildId;
      this.kernel.anchor = { symbol: path.slice(KERNEL_IMAGE.length), address: addressAt(24) };
    } else this.kernel.modules.push({ path, start: addressAt(8), end: addressAt(8) + readU64(body, 16) });
  }
}

function lossWarnings(stop: Stop, isCut: boolean, size: number, lost: number): Problem[] {
  const messages = [
    stop?.cause === 'damaged' &&
      `The recording is damaged after ${formatBytes(stop.offset)} of ${formatBytes(size)}. The samples before that are shown.`,
    stop?.cause !== 'damaged' &&
      (stop !== null || isCut) &&
      'The recording is cut short, as when perf is killed or the disk is full. The samples that it holds are shown.',
    lost > 0 &&
      `perf lost ${plural(lost, 'sample')} or other records while recording. Give it a larger buffer (-m) or a lower frequency (-F).`,
  ];
  return messages.flatMap((message) => (message ? [{ message }] : []));
}

export function survey(file: ByteSource): Survey {
  const header = new Header(file);
  const records: Outline['records'] = [];
  const cuts: number[] = [];
  const stop = readRecords(
    file,
    header,
    (record) => {
      const { type, misc } = record;
      if (SURVEYED_TYPES.has(type)) records.push({ type, misc, body: Buffer.from(record.body) });
    },
    (_, cut) => {
      if (cut !== null && cut < header.end) cuts.push(cut);
    },
  );
  return { ...surveyAgain(file, { records, stop }, header), cuts };
}

export function surveyAgain(file: ByteSource, outline: Outline, header = new Header(file)): Survey {
  const { records, stop } = outline;
  const surveyor = new Surveyor(header);
  for (const { type, misc, body } of records)
    surveyor.add(type, misc, Buffer.from(body.buffer, body.byteOffset, body.length));
  const { processes, files, kernel, changes, lost } = surveyor;
  for (const { apply } of changes.sort((a, b) => a.time - b.time)) apply();
  kernel.buildId ??= header.buildIds.get(KERNEL_IMAGE) ?? null;
  return {
    header,
    processes,
    needs: { files: files.values, kernel, release: header.release },
    warnings: lossWarnings(stop, header.isCut, file.size, Math.max(lost.records, lost.samples)),
    outline,
    cuts: [],
  };
}
