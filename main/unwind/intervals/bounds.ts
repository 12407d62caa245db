// Finds function boundaries, even in a stripped module. Results do not depend on the order of lookups.
import { lazy } from '../../../shared/util/lazy.ts';
import { unlessDamaged } from '../../../shared/input/problems.ts';
import { SymbolTable } from '../../debuginfo/symbols.ts';
import type { AddressRange } from '../../target/module.ts';
import type { CodeAnalysis } from './code-analysis.ts';
import type { CodeBytes } from './code-bytes.ts';
import type { InstructionSet } from './instructions.ts';
import { References, TILE_BYTES, tileOf } from './references.ts';

/** The nearest starts of functions, or of their parts, at or below an address and above it. */
export type StartsAround = (address: number) => { below: number; above: number };

/** Part of a function, which is jumped to and lives in the frame of the rest. */
const COLD_PART = /\.cold(?:\.|$)/;
const PT_INTERP = 3;
/** The search gives up after this many apparent references that turn out not to be instructions. */
const MAX_SITES_TRIED = 8;

export class Bounds {
  readonly references: References;
  private readonly code: CodeBytes;
  private readonly instructions: InstructionSet;
  private readonly described: StartsAround;
  private readonly reallyCalled = new Map<number, boolean>();

  /** `described` gives the starts that unwind tables know of. */
  constructor(
    code: CodeBytes,
    instructions: InstructionSet,
    described: StartsAround,
    references: CodeAnalysis['references'],
  ) {
    this.code = code;
    this.instructions = instructions;
    this.described = described;
    this.references = new References(code, instructions, references);
  }

  /** The code between two known starts. It holds one or more whole functions, or cold parts. */
  regionAt(address: number): AddressRange | null {
    const range = this.code.rangeAt(address);
    if (!range) return null;
    const { entry } = this.code.elf;
    const { below, above } = this.symbols()?.around(address) ?? {};
    const described = this.described(address);
    const tile = tileOf(address);
    const starts = [range.start, (tile - 1) * TILE_BYTES, described.below, below?.address ?? 0];
    const ends = [range.end, (tile + 2) * TILE_BYTES, described.above, above?.address ?? Infinity];
    (entry <= address ? starts : ends).push(entry);
    return {
      start: this.nearestCalled(address, Math.max(...starts), -1),
      end: this.nearestCalled(address, Math.min(...ends), 1),
    };
  }

  /** A function certainly starts here. */
  isEntry(address: number): boolean {
    const range = this.code.rangeAt(address);
    if (!range) return false;
    const symbol = this.symbols()?.around(address).below;
    if (symbol?.address === address) return !COLD_PART.test(symbol.name);
    return address === this.code.elf.entry || this.isCalled(address);
  }

  /** A function starts here, or else a label whose address is taken. */
  isLikelyEntry(address: number): boolean {
    const { references } = this;
    return (
      this.instructions.read(address).kind === 'landing' ||
      references.isInData(address) ||
      !references.near('taken', address).next().done
    );
  }

  /** Code that lies after a range jumps to this address in it, as a function does to its cold part. */
  isJumpedInto(address: number, { end }: AddressRange): boolean {
    return this.references.near('jump', address).some((site) => site >= end);
  }

  /** A library's entry point means nothing. */
  isProgramEntry(address: number): boolean {
    const { elf, isFixed } = this.code;
    return address === elf.entry && (isFixed || elf.segments.some(({ type }) => type === PT_INTERP));
  }

  private isCalled(address: number): boolean {
    const { instructions, references, reallyCalled } = this;
    const isCall = (site: number): boolean => instructions.isBoundary(site);
    let isCalled = reallyCalled.get(address);
    isCalled ??= references.near('call', address).take(MAX_SITES_TRIED).some(isCall);
    reallyCalled.set(address, isCalled);
    return isCalled;
  }

  /** The first function that is called, going from an address towards a limit; or else the limit. */
  private nearestCalled(address: number, limit: number, direction: 1 | -1): number {
    for (let tile = tileOf(address); (tileOf(limit) - tile) * direction >= 0; tile += direction) {
      // The address itself counts as below.
      let target = direction > 0 ? address : address + 1;
      while ((limit - (target = this.references.nextCalled(tile, target, direction))) * direction > 0)
        if (this.isCalled(target)) return target;
    }
    return limit;
  }

  private readonly symbols = lazy(() => unlessDamaged(() => new SymbolTable(this.code.elf)));
}
