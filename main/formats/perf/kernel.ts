// Symbolicates kernel frames, from a kallsyms or vmlinux that the user supplied.
import { join } from 'node:path';
import type { LoadedModule } from '../../../shared/contract.ts';
import { baseName } from '../../../shared/text/format.ts';
import type { OpenRequest } from '../../../shared/input/ingest.ts';
import { firstIndex } from '../../../shared/util/binary-search.ts';
import type { FolderScans } from '../../debuginfo/debug-folders.ts';
import { Elf, isElf, SHF_EXECINSTR } from '../../debuginfo/elf.ts';
import { SYMBOL_BYTES } from '../../debuginfo/symbol-section.ts';
import { SHT_SYMTAB } from '../../debuginfo/symbols.ts';
import { type InputFile, readCString, readHead } from '../../io/input-file.ts';
import { firstUsable, textLines, withFile } from '../../io/side-files.ts';
import { type AddressRange, byStart, rangeAt } from '../../target/module.ts';
import { cacheFolders } from './build-id-cache.ts';

export const KERNEL = '[kernel]';

export interface KernelRecord {
  buildId: string | null;
  /** The run-time address of one symbol, since each boot moves the kernel (KASLR). */
  anchor: { symbol: string; address: number } | null;
  modules: (AddressRange & { path: string })[];
}

/** The bits above these are all ones in every kernel address, and do not fit a number. */
const KEPT_BITS = 53;
/** Further than this from a symbol is code that the table does not know. */
const MAX_FUNCTION_BYTES = 2 ** 18;
const KALLSYMS_LINE = /^([\da-f]{8})([\da-f]{8}) [tTwW] (\S+)(\t\[)?/;

export const kernelAddress = (high: number, low: number): number =>
  (high & ((1 << (KEPT_BITS - 32)) - 1)) * 2 ** 32 + low;

export const formatKernelAddress = (address: number): string =>
  `0x${(2n ** 64n - 2n ** BigInt(KEPT_BITS) + BigInt(address)).toString(16)}`;

interface KernelSymbol {
  name: string;
  start: number;
  isInModule: boolean;
}

function* kallsymsSymbols(file: InputFile): Generator<KernelSymbol> {
  for (const line of textLines(file)) {
    const found = KALLSYMS_LINE.exec(line);
    const start = found && kernelAddress(parseInt(found[1], 16), parseInt(found[2], 16));
    // A user without the right to see addresses gets zeros.
    if (found && start) yield { name: found[3], start, isInModule: found.at(4) !== undefined };
  }
}

function* vmlinuxSymbols(file: InputFile, buildId: string | null): Generator<KernelSymbol> {
  const elf = new Elf(file);
  const table = elf.symbolSection(SHT_SYMTAB);
  if (!table || (buildId && elf.sectionBuildId() !== buildId)) return;
  const { entries, names } = table;
  for (let at = 0; at + SYMBOL_BYTES <= entries.length; at += SYMBOL_BYTES) {
    const name = readCString(names, entries.readUInt32LE(at));
    const start = kernelAddress(entries.readUInt32LE(at + 12), entries.readUInt32LE(at + 8));
    const isCode = (elf.sections.at(entries.readUInt16LE(at + 6))?.flags ?? 0) & SHF_EXECINSTR;
    if (isCode && /^[a-z_]/i.test(name)) yield { name, start, isInModule: false };
  }
}

/** Moved to where they were in the recording, and sorted. Null if there are none. */
function readSymbols(file: InputFile, { buildId, anchor }: KernelRecord): KernelSymbol[] | null {
  const symbols = [...(isElf(readHead(file, 4)) ? vmlinuxSymbols(file, buildId) : kallsymsSymbols(file))];
  const stated = symbols.find(({ name }) => name === anchor?.symbol);
  const shift = stated && anchor?.address ? anchor.address - stated.start : 0;
  // A table from another boot says nothing of where modules were in this one.
  const usable = shift === 0 ? symbols : symbols.filter(({ isInModule }) => !isInModule);
  for (const symbol of usable) symbol.start += shift;
  return usable.length === 0 ? null : usable.sort((a, b) => a.start - b.start);
}

/** Best first. */
export function kernelFiles({ buildId }: KernelRecord, request: OpenRequest, scans: FolderScans): string[] {
  const { debugDirs = [] } = request;
  const namedIn = (folders: string[], ...names: string[]): string[] =>
    folders.flatMap((folder) => names.map((name) => join(folder, name)));
  return [
    ...namedIn(cacheFolders(request, buildId), 'kallsyms', 'elf'),
    ...namedIn(debugDirs, 'kallsyms', 'vmlinux'),
    ...(buildId ? scans.filesWithBuildId(debugDirs, buildId) : []),
  ];
}

export class KernelNames {
  private readonly record: KernelRecord;
  private readonly found: { path: string; symbols: KernelSymbol[] } | null;

  constructor(record: KernelRecord, files: string[]) {
    this.record = record;
    record.modules.sort(byStart);
    this.found = firstUsable(files, (path) => {
      const symbols = withFile(path, (file) => readSymbols(file, record));
      return symbols && { path, symbols };
    });
  }

  functionAt(address: number): string | null {
    const symbols = this.found?.symbols ?? [];
    const next = firstIndex(symbols.length, (index) => symbols[index].start > address);
    return next > 0 && address - symbols[next - 1].start < MAX_FUNCTION_BYTES ? symbols[next - 1].name : null;
  }

  moduleAt(address: number): string {
    return baseName(rangeAt(this.record.modules, address)?.path ?? KERNEL);
  }

  row(): LoadedModule {
    const { found, record } = this;
    const start = formatKernelAddress(record.anchor?.address ?? 0);
    return {
      name: KERNEL,
      path: KERNEL,
      isExecutable: false,
      start,
      end: formatKernelAddress(2 ** KEPT_BITS - 1),
      buildId: record.buildId,
      status: found ? 'found' : 'missing',
      file: found?.path ?? null,
      debugFile: null,
      symbols: found ? 'full' : 'none',
      lines: false,
      unwindTables: [],
      problem: found ? null : 'Kernel frames have no names without that machine’s kallsyms or vmlinux.',
      remedy: found ? null : 'locate-libraries',
      inStacks: true,
    };
  }
}
