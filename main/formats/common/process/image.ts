import { dirname } from 'node:path';
import { baseName } from '../../../../shared/text/format.ts';
import type { OpenRequest } from '../../../../shared/input/ingest.ts';
import { DebugInfo, type DebugSearch } from '../../../debuginfo/debug-info.ts';
import type { FolderScans } from '../../../debuginfo/debug-folders.ts';
import type { Elf, Segment } from '../../../debuginfo/elf.ts';
import { fingerprint } from '../../../io/fingerprint.ts';
import type { InputFile } from '../../../io/input-file.ts';
import type { Architecture } from '../../../target/architecture.ts';
import { fromDumpedElf, type MissingModule } from '../../../target/locate-modules.ts';
import type { Memory } from '../../../target/memory.ts';
import { Module, type ModuleRecord, VDSO } from '../../../target/module.ts';
import type { LoadedImage } from '../../../target/target.ts';
import { UnwindTables } from '../../../unwind/cfi/tables.ts';
import type { Code } from '../../../unwind/cursor.ts';
import type { CodeAnalysis } from '../../../unwind/intervals/code-analysis.ts';
import { MachineCode } from '../../../unwind/intervals/machine-code.ts';
import { C_LIBRARY, CLibraryNames } from './c-library-names.ts';

const LOADER = /^ld-.*\.so/;

interface Sharing {
  /** An image of the same file in another process. It owns the files, and what is read from them. */
  lender?: Image;
  /** The C library's frames need no lines. */
  isBrief?: boolean;
}

/** A loaded module with all that could be found for it, which may be nothing. */
export class Image implements LoadedImage {
  readonly record: ModuleRecord;
  readonly name: string;
  readonly start: number;
  readonly end: number;
  /** Run-time address minus the address stated in the file. */
  readonly bias: number;
  readonly segments: Segment[];
  readonly module: Module | null;
  /** A file of the right name that is another build. */
  readonly otherBuild: string | null;
  /** Its file, as the user knows it. */
  readonly path: string | null;
  /** From its file or, for the vDSO, from the dump. */
  readonly elf: Elf | null;
  /** Where its debug files are looked for. */
  readonly search: DebugSearch;
  readonly debug: DebugInfo | null;
  private readonly isCached: boolean;
  private readonly isBorrowed: boolean;
  private readonly unwinding: { rules?: { tables: UnwindTables; machineCode: MachineCode } };

  constructor(
    found: Module | MissingModule,
    request: OpenRequest,
    dumped: Memory,
    scans: FolderScans,
    { lender, isBrief }: Sharing = {},
  ) {
    const { record } = found;
    const module = found instanceof Module ? found : null;
    const headers = module?.elf ?? lender?.elf ?? fromDumpedElf(dumped, record.start, (elf) => elf);
    const first = headers?.loads.at(0);
    this.record = record;
    this.isCached = !request.lite;
    this.name = baseName(record.path);
    this.start = record.start;
    this.end = Math.max(record.end, module?.end ?? 0);
    this.bias = record.start - (first ? first.address - first.fileOffset : 0);
    this.segments = headers?.segments ?? [];
    this.module = module;
    this.otherBuild = found instanceof Module ? null : found.otherBuild;
    this.path = module && ((record.isExecutable && request.exe) || module.file.path);
    this.elf = module || record.path === VDSO ? headers : null;
    const { file, sysroot, debugDirs = [] } = request;
    this.search = { recordedPath: record.path, sysroot, debugDirs: [...debugDirs, dirname(file)] };
    const Names = isBrief && C_LIBRARY.test(this.name) ? CLibraryNames : DebugInfo;
    this.debug =
      lender?.debug ?? (this.elf && new Names(this.elf, this.path ?? file, { ...this.search, scans }));
    this.isBorrowed = lender !== undefined;
    this.unwinding = lender?.unwinding ?? {};
  }

  /** What a stored analysis depends on. */
  dependencies(): string[] {
    const { record, module, debug, otherBuild } = this;
    // Reading dozens of libraries would slow every reopening.
    const mark = (file: InputFile): string | number =>
      record.buildId ?? (record.isExecutable ? fingerprint(file) : file.modifiedMs);
    // Values are read through the request that an analysis recorded, which no longer finds a file that has moved.
    const own = module ? `${module.file.path} ${module.file.size} ${mark(module.file)}` : otherBuild;
    return [`${record.path} ${own}`, ...(debug?.dependencies ?? [])];
  }

  /** Without its file, any of it may be code. */
  code(architecture: Architecture, openAnalysis?: () => CodeAnalysis): Code[] {
    const { bias, debug, elf, module, isCached, unwinding } = this;
    if (debug && elf && !unwinding.rules) {
      const tables = new UnwindTables((name) => debug.section(name), architecture, isCached, debug.goTable);
      const machineCode = new MachineCode(
        elf,
        architecture,
        (pc) => tables.startsAround(pc),
        isCached,
        openAnalysis,
      );
      unwinding.rules = { tables, machineCode };
    }
    return (module?.code ?? [this]).map(({ start, end }) => ({
      start,
      end,
      bias,
      tables: null,
      loaderEntry: LOADER.test(this.name) ? elf?.entry : undefined,
      ...unwinding.rules,
    }));
  }

  /** Of the function that holds a frame which was unwound. Both addresses are those stated in the file. */
  functionStart(address: number): number | undefined {
    const { rules } = this.unwinding;
    return rules?.tables.functionStart(address) ?? rules?.machineCode.intervalAt(address)?.functionStart;
  }

  close(): void {
    if (this.isBorrowed) return;
    this.debug?.close();
    this.module?.file.close();
  }
}
