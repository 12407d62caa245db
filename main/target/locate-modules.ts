// Finds the files of a dump's modules on this machine, and proves that they are the ones that ran.
import { existsSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { baseName } from '../../shared/text/format.ts';
import type { OpenRequest } from '../../shared/input/ingest.ts';
import { InputError, unlessDamaged } from '../../shared/input/problems.ts';
import { Elf, ELF_HEADER_BYTES, ET_CORE, PF_X, PT_DYNAMIC } from '../debuginfo/elf.ts';
import { type ByteSource, InputFile, readRange } from '../io/input-file.ts';
import { entriesOf, rooted } from '../io/side-files.ts';
import type { Memory } from './memory.ts';
import { Module, type ModuleRecord } from './module.ts';

/** Folders are searched for renamed files only this far, since one may be as crowded as /tmp. */
const MAX_FOLDER_ENTRIES = 2000;
const HEAD_BYTES = 2048;
const MAX_COMPARED_BYTES = 2 ** 20;
/** A minidump may name a library without its folder, or by a link to it. */
const LIBRARY_FOLDERS = ['/lib', '/usr/lib'].flatMap((lib) => [
  lib,
  `${lib}64`,
  `${lib}/x86_64-linux-gnu`,
  `${lib}/aarch64-linux-gnu`,
]);

const PACKED_EXTENSIONS = ['zst', 'gz', 'xz', 'lz4'];

export interface MissingModule {
  record: ModuleRecord;
  /** A file of the right name that is another build. */
  otherBuild: string | null;
}

class OtherBuildError extends InputError {}

/** Reads what the dump holds of a module: dumpers keep its first page. Null if that is not enough. */
export function fromDumpedElf<T>(dumped: Memory, start: number, read: (elf: Elf) => T): T | null {
  const size = dumped.extent(start);
  // One small read has the headers and notes of most. The cache would read many times as much.
  const head = Buffer.allocUnsafe(Math.min(size, HEAD_BYTES));
  dumped.readInto(head, start);
  const image: ByteSource = {
    size,
    readInto: (target, offset) =>
      offset + target.length <= head.length
        ? target.set(head.subarray(offset, offset + target.length))
        : dumped.readInto(target, start + offset),
  };
  return unlessDamaged(() => read(new Elf(image)));
}

function sameAddresses({ record: { entry, dynamic }, elf, bias }: Module): boolean {
  return (
    (entry === undefined || entry === bias + elf.entry) &&
    (dynamic === undefined ||
      elf.segments.some(({ type, address }) => type === PT_DYNAMIC && bias + address === dynamic))
  );
}

/** Read-only pages are dumped only in part, and stripping rewrites the ELF header, so compare the rest. */
function sameDumpedBytes(module: Module, dumped: Memory): boolean {
  return module.regions(false).every(({ start, end, offset }) => {
    const skipped = offset === 0 ? ELF_HEADER_BYTES : 0;
    const held = dumped.bytes(
      start + skipped,
      Math.max(0, Math.min(end - start - skipped, MAX_COMPARED_BYTES)),
    );
    return held.equals(readRange(module.file, offset + skipped, held.length));
  });
}

/** Throws an InputError unless the file is the one that was loaded. */
export function openModule(path: string, record: ModuleRecord, dumped: Memory): Module {
  const file = new InputFile(path);
  try {
    const elf = new Elf(file);
    if (elf.type === ET_CORE) throw new InputError('it is a core dump.');
    // A library may be all data, as ICU's is.
    const code = elf.loads.filter(({ flags }) => flags & PF_X);
    const isData = code.length === 0 && elf.loads.length > 0 && !record.isExecutable;
    if (!isData && !code.some(({ fileSize }) => fileSize > 0)) {
      throw new InputError('it holds no code: a file of debug information is not enough.');
    }
    if (elf.loads.some(({ fileOffset, fileSize }) => fileOffset + fileSize > file.size)) {
      throw new InputError('it is cut short.');
    }
    const module = new Module(record, file, elf);
    const buildId = elf.buildId();
    if (record.buildId !== null && !buildId?.startsWith(record.buildId)) {
      const short = (id: string | null): string => id?.slice(0, 12) ?? 'missing';
      throw new OtherBuildError(`its build ID is ${short(buildId)}, the dump's is ${short(record.buildId)}.`);
    }
    if (record.buildId === null && !(sameAddresses(module) && sameDumpedBytes(module, dumped))) {
      throw new OtherBuildError('it differs from the part of the program that the dump holds.');
    }
    return module;
  } catch (error) {
    file.close();
    throw error;
  }
}

function filesIn(folder: string): string[] {
  return entriesOf(folder)
    .slice(0, MAX_FOLDER_ENTRIES)
    .map(({ name }) => join(folder, name));
}

function* candidatePaths({ path, buildId }: ModuleRecord, request: OpenRequest): Generator<string> {
  const recorded = rooted(path);
  const paths = [
    recorded,
    ...(buildId ? LIBRARY_FOLDERS : []).map((lib) => posix.join(lib, baseName(recorded))),
  ];
  const { sysroot } = request;
  if (sysroot) yield* paths.map((path) => join(sysroot, path));
  for (const folder of searchedFolders(request)) {
    yield join(folder, baseName(recorded));
    yield join(folder, recorded);
    if (buildId) yield join(folder, '.build-id', buildId.slice(0, 2), buildId.slice(2));
  }
  if (!sysroot) yield* paths;
}

function searchedFolders({ file, exe, debugDirs = [] }: OpenRequest): string[] {
  return [...new Set([...debugDirs, dirname(file), ...(exe ? [dirname(exe)] : [])])];
}

/** `thorough` also tries every file in the searched folders, in case the module was renamed. `onPacked` is told of compressed executables. */
export function locateModule(
  record: ModuleRecord,
  request: OpenRequest,
  dumped: Memory,
  thorough: boolean,
  onPacked?: (paths: string[]) => void,
): Module | MissingModule {
  let otherBuild: string | null = null;
  const attempt = (path: string, named: boolean): Module | undefined => {
    try {
      return openModule(path, record, dumped);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (named && error instanceof OtherBuildError) otherBuild ??= path;
      return undefined;
    }
  };
  for (const path of candidatePaths(record, request)) {
    const module = attempt(path, true);
    if (module) return module;
  }
  for (const path of thorough && record.buildId ? searchedFolders(request).flatMap(filesIn) : []) {
    const module = attempt(path, false);
    if (module) return module;
  }
  if (record.isExecutable && onPacked) {
    const packed = [...new Set(candidatePaths(record, request))]
      .flatMap((path) => PACKED_EXTENSIONS.map((extension) => `${path}.${extension}`))
      .filter((path) => existsSync(path));
    if (packed.length > 0) onPacked(packed);
  }
  return { record, otherBuild };
}

/** `readableExe` is `request.exe`, unpacked if it was compressed. */
export function locateExecutable(
  record: ModuleRecord,
  request: OpenRequest,
  readableExe: string | undefined,
  dumped: Memory,
  onPacked?: (paths: string[]) => void,
): Module {
  const refuse = (message: string): InputError => new InputError(message, 'locate-executable');
  if (readableExe) {
    try {
      return openModule(readableExe, record, dumped);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const verdict =
        error instanceof OtherBuildError
          ? 'is not the executable that was dumped'
          : 'cannot be the executable';
      throw refuse(`${request.exe} ${verdict}: ${error.message} The dump is of ${record.path}.`);
    }
  }
  const found = locateModule(record, request, dumped, true, onPacked);
  if (found instanceof Module) return found;
  throw refuse(
    found.otherBuild
      ? `${found.otherBuild} is not the executable that was dumped, but another build. The very same build is needed.`
      : `its executable, ${record.path}, is neither at that path${request.sysroot ? ' under the sysroot' : ''} nor beside the dump.`,
  );
}
