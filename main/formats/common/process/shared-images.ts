// Lets dumps that are read in a row share their modules' files, symbols, unwind tables and DWARF.
import { dirname } from 'node:path';
import type { OpenRequest } from '../../../../shared/input/ingest.ts';
import { FolderScans } from '../../../debuginfo/debug-folders.ts';
import { BufferSource } from '../../../io/byte-sources.ts';
import type { MissingModule } from '../../../target/locate-modules.ts';
import { Memory } from '../../../target/memory.ts';
import { Module, type ModuleRecord, VDSO } from '../../../target/module.ts';
import { Image } from './image.ts';

/** Each holds open files, and all that was read from them. */
const MAX_KEPT_BUILDS = 200;
const MAX_VDSO_BYTES = 2 ** 20;

export class SharedImages {
  readonly scans = new FolderScans();
  /** What each search found, so that it is made once. */
  private readonly found = new Map<string, Image>();
  /** For a search that failed: the file of another build that it met, if any. */
  private readonly missed = new Map<string, string | null>();
  /** Copies of one build are read once, as each capture folder has its own. */
  private readonly builds = new Map<string, Image>();
  private readonly inUse = new Set<Image>();

  /** Null for a module that must be checked against each dump. */
  imageOf(
    record: ModuleRecord,
    request: OpenRequest,
    dumped: Memory,
    locate: (record: ModuleRecord) => Module | MissingModule,
  ): Image | null {
    const { path, buildId } = record;
    if (buildId === null) return null;
    if (path === VDSO) return this.vdsoOf(record, request, dumped);
    const search = JSON.stringify([path, buildId, dirname(request.file), request.sysroot, request.debugDirs]);
    // A search that failed may succeed once the executable is given.
    const attempt = search + (request.exe ?? '');
    if (!this.found.has(search) && !this.missed.has(attempt)) {
      const image = new Image(locate(record), request, dumped, this.scans, { isBrief: true });
      if (image.module) this.found.set(search, this.firstOfBuild(image));
      else this.missed.set(attempt, image.otherBuild);
    }
    const lender = this.found.get(search);
    if (!lender?.module)
      return new Image({ record, otherBuild: this.missed.get(attempt) ?? null }, request, dumped, this.scans);
    this.inUse.add(lender);
    const module = new Module(record, lender.module.file, lender.module.elf);
    return new Image(module, request, dumped, this.scans, { lender });
  }

  /** Call it between dumps. If too many builds are kept, only those of the last dump stay. */
  trim(): void {
    if (this.builds.size > MAX_KEPT_BUILDS) this.closeUnused();
    this.inUse.clear();
  }

  close(): void {
    this.inUse.clear();
    this.closeUnused();
  }

  /** It has no file, so the one that is kept reads a copy, which outlasts its dump. */
  private vdsoOf(record: ModuleRecord, request: OpenRequest, dumped: Memory): Image | null {
    const { start, end, buildId } = record;
    if (end - start > MAX_VDSO_BYTES || !dumped.has(start, end - start)) return null;
    const missing = { record, otherBuild: null };
    const build = `${VDSO} ${buildId}`;
    let lender = this.builds.get(build);
    if (!lender) {
      const source = new BufferSource(dumped.bytes(start, end - start));
      lender = new Image(missing, request, new Memory([{ start, end, source, offset: 0 }]), this.scans);
      this.builds.set(build, lender);
    }
    this.inUse.add(lender);
    return new Image(missing, request, dumped, this.scans, { lender });
  }

  private closeUnused(): void {
    for (const image of this.builds.values()) if (!this.inUse.has(image)) image.close();
    for (const kept of [this.found, this.builds])
      for (const [key, image] of kept) if (!this.inUse.has(image)) kept.delete(key);
  }

  private firstOfBuild(image: Image): Image {
    // Stripping keeps the build ID, but not the size.
    const build = JSON.stringify([image.record.buildId, image.module?.file.size, image.debug?.dependencies]);
    const first = this.builds.get(build) ?? image;
    if (first !== image) image.close();
    this.builds.set(build, first);
    return first;
  }
}
