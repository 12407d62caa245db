// AArch64 is regular enough to decode by masks, and no library was found that gives its operands reliably.
import { runAarch64 } from './aarch64-effects.ts';
import { type CodeBytes, PAGE_BYTES, Pages } from './code-bytes.ts';
import type { Instruction, InstructionSet, Kind, NoteReference, ReferenceKind } from './instructions.ts';
import type { Machine } from './machine.ts';

const NOP = 0xd503201f | 0;
/** `bti c`, `bti jc`, `paciasp` and `pacibsp`. */
const LANDINGS = [0xd503245f, 0xd50324df, 0xd503233f, 0xd503237f].map((word) => word | 0);
/** Compilers may move this many instructions between two that belong together. */
const MAX_APART = 8;

const wordsOf = (bytes: Buffer): Int32Array =>
  new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
const pages = new Pages((code, start) => wordsOf(code.read(start, PAGE_BYTES)));

/** Of a direct branch, in bytes; otherwise NaN. */
function distanceOf(word: number): number {
  // b and bl
  if ((word & 0x7c000000) === 0x14000000) return (word << 6) >> 4;
  // b.cond; cbz and cbnz
  if (word >>> 24 === 0x54 || (word & 0x7e000000) === 0x34000000) return ((word << 8) >> 13) * 4;
  // tbz and tbnz
  return (word & 0x7e000000) === 0x36000000 ? ((word << 13) >> 18) * 4 : NaN;
}

function kindOf(word: number): Kind {
  if (word === 0) return 'filler';
  if ((word & 0x1c000000) !== 0x14000000) return word >>> 16 === 0 ? 'trap' : 'plain';
  if ((word & 0x7c000000) === 0x14000000) return word < 0 ? 'call' : 'jump';
  if (word >>> 24 === 0x54 && (word & 0xe) === 0) return word & 1 ? 'branch-unless-equal' : 'branch-if-equal';
  if (!Number.isNaN(distanceOf(word))) return 'branch';
  // br, blr and ret, each also with authentication
  if (word >>> 25 === 0x6b) return (['jump', 'call', 'return', 'trap'] as const)[(word >>> 21) & 3];
  // brk and hlt
  if (word >>> 21 === 0x6a1 || word >>> 21 === 0x6a2) return 'trap';
  return word === NOP ? 'padding' : LANDINGS.includes(word) ? 'landing' : 'plain';
}

export class Aarch64Instructions implements InstructionSet {
  private readonly code: CodeBytes;
  private last = 0;

  constructor(code: CodeBytes) {
    this.code = code;
  }

  read(address: number): Instruction {
    const word = (this.last = this.word(address));
    const kind = kindOf(word);
    const target = kind === 'plain' ? NaN : address + distanceOf(word);
    const isSwitch = kind === 'jump' && Number.isNaN(target) && this.isSum(address, (word >>> 5) & 31);
    return { kind: isSwitch ? 'switch' : kind, length: 4, target };
  }

  run(machine: Machine): void {
    runAarch64(this.last, machine);
  }

  callsBefore(address: number): Instruction[] {
    const instruction = this.read(address - 4);
    return instruction.kind === 'call' && this.isBoundary(address) ? [instruction] : [];
  }

  isBoundary(address: number): boolean {
    return (address & 3) === 0;
  }

  findReferences(kind: ReferenceKind, bytes: Buffer, address: number, note: NoteReference): void {
    const words = wordsOf(bytes);
    /** What the last `adrp` left in each register. */
    const pageIn = new Float64Array(32).fill(NaN);
    for (let at = 0; at < words.length; at++) {
      const word = words[at];
      const site = address + at * 4;
      const distance = distanceOf(word);
      if (!Number.isNaN(distance)) {
        if (kind === (word >>> 26 === 0x25 ? 'call' : 'jump')) note(site, site + distance);
      } else if (kind !== 'taken') continue;
      // adr and adrp
      else if ((word & 0x1f000000) === 0x10000000) {
        const offset = (((word << 8) >> 13) << 2) | ((word >>> 29) & 3);
        if (word < 0) pageIn[word & 31] = site - (site % 4096) + offset * 4096;
        else note(site, site + offset);
      }
      // add with an immediate
      else if (word >>> 22 === 0x244) note(site, pageIn[(word >>> 5) & 31] + ((word >>> 10) & 0xfff));
    }
  }

  /** Whether a register was made by adding two others, as a table's base and one of its entries are. */
  private isSum(address: number, register: number): boolean {
    for (let back = 1; back <= MAX_APART; back++) {
      const word = this.word(address - back * 4);
      if ((word & 31) === register) return word >>> 24 === 0x8b;
    }
    return false;
  }

  private word(address: number): number {
    const offset = address & (PAGE_BYTES - 1);
    return pages.at(this.code, address - offset)[offset >> 2];
  }
}
