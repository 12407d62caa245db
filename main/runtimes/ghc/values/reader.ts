import type { Extent } from '../../../models/contents.ts';
import type { Memory } from '../../../target/memory.ts';
import type { Closures } from '../closures.ts';
import { describeConstructor } from '../constructor-names.ts';
import type { Info } from '../info-tables.ts';
import { WORD } from '../layout.ts';
import type { GhcProcess } from '../process.ts';

export interface Constructor {
  info: Info;
  /** `unit:Module.Name`. */
  fullName: string;
  /** As the census has it: `Int`, `list`, `Map.Bin`. */
  shortName: string;
  /** `shortName` for a type of GHC's or of a common library; empty for a program's own, whatever its name. */
  known: string;
}

const LIBRARY_MODULE = /^(GHC|Data\.(ByteString|Text|Array))\b/;

export function knownName(fullName: string): string {
  const { module, shortName, category } = describeConstructor(fullName);
  return module === null || category !== 'data' || LIBRARY_MODULE.test(module) ? shortName : '';
}

/** Reads the parts of evaluated values. */
export class ValueReader {
  readonly process: GhcProcess;
  readonly closures: Closures;
  readonly memory: Memory;
  private readonly constructors = new Map<Info, Constructor>();

  constructor(process: GhcProcess) {
    this.process = process;
    this.closures = process.closures;
    this.memory = process.closures.memory;
  }

  constructorAt(closure: number): Constructor | null {
    const info = this.closures.info(closure);
    if (!info?.constructorName) return null;
    let found = this.constructors.get(info);
    if (!found) {
      const fullName = info.constructorName;
      const { shortName } = describeConstructor(fullName);
      this.constructors.set(info, (found = { info, fullName, shortName, known: knownName(fullName) }));
    }
    return found;
  }

  /** The value behind a constructor's pointer. */
  child(closure: number, index: number): number {
    return this.closures.settle(this.closures.field(closure, index * WORD));
  }

  /** Where one of a constructor's unboxed words lies. */
  wordAddress(closure: number, index: number): number {
    const pointers = this.closures.info(closure)?.pointers ?? 0;
    return closure + this.closures.layout.headerBytes + (pointers + index) * WORD;
  }

  /** An unboxed word that is a length or an address. */
  word(closure: number, index: number): number {
    return this.memory.word(this.wordAddress(closure, index));
  }

  /** All 64 bits at an address. */
  bits(address: number): bigint {
    return (BigInt(this.memory.u32(address + 4)) << 32n) | BigInt(this.memory.u32(address));
  }

  /** The elements of an array of pointers or of bytes; null for any other closure, or one that overruns the dump. */
  array(closure: number): Extent | null {
    const shape = this.closures.info(closure)?.type.shape;
    if (shape !== 'bytes' && shape !== 'array' && shape !== 'small-array') return null;
    const payload = closure + this.closures.layout.headerBytes;
    const start = payload + (shape === 'array' ? 2 : 1) * WORD;
    const bytes = this.memory.word(payload) * (shape === 'bytes' ? 1 : WORD);
    return bytes === 0 || this.memory.has(start, bytes) ? { start, bytes } : null;
  }

  /** A constructor without fields claims one word that it does not have, so a static one's only word is not shown. */
  unboxedCount(closure: number, { constructorName, pointers, nonPointers }: Info): number {
    const mayBeBare = constructorName !== null && pointers === 0 && nonPointers === 1;
    return mayBeBare && !this.process.blocks.isHeap(closure) ? 0 : nonPointers;
  }
}
