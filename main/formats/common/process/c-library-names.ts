import { DebugInfo, type SourceFrame } from '../../../debuginfo/debug-info.ts';

export const C_LIBRARY = /^libc\.so/;

/** Names frames by symbols alone. The C library's DWARF takes longer to unpack than a hundred small cores to read. */
export class CLibraryNames extends DebugInfo {
  override framesAt(address: number): SourceFrame[] {
    const name = this.symbolAt(address)?.name ?? null;
    return [{ function: name, shortName: name, file: null, line: null, column: null, inlined: false }];
  }
}
