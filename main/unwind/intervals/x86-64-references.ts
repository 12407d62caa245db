// Finds the bytes that look like x86-64 calls, jumps and loads of an address, without decoding.
import { viewOf } from '../../io/input-file.ts';
import type { NoteReference, ReferenceKind } from './instructions.ts';

/** An instruction whose first two bytes, masked, are `opcode` and `next`. Its 32-bit operand ends it. */
interface Pattern {
  opcode: number;
  opcodeMask: number;
  next: number;
  nextMask: number;
  length: number;
  isRelative: boolean;
}

const PLAIN: Pattern = { opcode: 0, opcodeMask: 0xff, next: 0, nextMask: 0, length: 5, isRelative: true };
const PATTERNS: Record<ReferenceKind, Pattern[]> = {
  call: [{ ...PLAIN, opcode: 0xe8 }],
  jump: [
    { ...PLAIN, opcode: 0xe9 },
    { ...PLAIN, opcode: 0x0f, next: 0x80, nextMask: 0xf0, length: 6 },
  ],
  taken: [
    // lea offset(%rip), %reg
    { ...PLAIN, opcode: 0x8d, next: 0x05, nextMask: 0xc7, length: 6 },
    // mov $address, %reg
    { ...PLAIN, opcode: 0xb8, opcodeMask: 0xf8, isRelative: false },
  ],
};

/** A site needs this many bytes, whatever its pattern. */
const MAX_LENGTH = 6;
const STEP_BYTES = 2 ** 14;

const inEachByte = (byte: number): number => Math.imul(byte, 0x01010101);

/** Tests four positions at once, since a module can have a hundred megabytes of code. */
function findSites(view: DataView, start: number, end: number, pattern: Pattern, sites: Int32Array): number {
  const opcode = inEachByte(pattern.opcode);
  const opcodeMask = inEachByte(pattern.opcodeMask);
  const next = inEachByte(pattern.next);
  const nextMask = inEachByte(pattern.nextMask);
  let count = 0;
  for (let at = start; at < end; at += 4) {
    const differing =
      ((view.getInt32(at, true) & opcodeMask) ^ opcode) | ((view.getInt32(at + 1, true) & nextMask) ^ next);
    // The top bit of each byte that is zero.
    let matches = ~(((differing & 0x7f7f7f7f) + 0x7f7f7f7f) | differing | 0x7f7f7f7f);
    for (; matches !== 0; matches &= matches - 1)
      sites[count++] = at + 3 - (Math.clz32(matches & -matches) >> 3);
  }
  return count;
}

/** Only code that `isFixed`, and so not position-independent, has absolute addresses. */
export function findX86References(
  kind: ReferenceKind,
  bytes: Buffer,
  address: number,
  isFixed: boolean,
  note: NoteReference,
): void {
  const view = viewOf(bytes);
  const end = bytes.length - MAX_LENGTH + 1;
  const sites = new Int32Array(STEP_BYTES);
  for (const pattern of PATTERNS[kind]) {
    const { length, isRelative } = pattern;
    for (let start = 0; start < end && (isRelative || isFixed); start += STEP_BYTES) {
      const count = findSites(view, start, Math.min(start + STEP_BYTES, end), pattern, sites);
      for (let index = 0; index < count && sites[index] < end; index++) {
        const at = sites[index];
        const operand = view.getInt32(at + length - 4, true);
        note(address + at, isRelative ? address + at + length + operand : operand >>> 0);
      }
    }
  }
}
