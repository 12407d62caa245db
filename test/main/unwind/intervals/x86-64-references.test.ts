import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { ReferenceKind } from '../../../../main/unwind/intervals/instructions.ts';
import { findX86References } from '../../../../main/unwind/intervals/x86-64-references.ts';

const ADDRESS = 0x400000;

/** Looks at one byte at a time. */
function referenceAt(bytes: Buffer, at: number, isFixed: boolean): [ReferenceKind, number] | null {
  const [opcode, next] = bytes.subarray(at);
  const relative = (length: number) => ADDRESS + at + length + bytes.readInt32LE(at + length - 4);
  if (opcode === 0xe8) return ['call', relative(5)];
  if (opcode === 0xe9) return ['jump', relative(5)];
  if (opcode === 0x0f && next >> 4 === 8) return ['jump', relative(6)];
  if (opcode === 0x8d && next < 0x40 && next % 8 === 5) return ['taken', relative(6)];
  return isFixed && opcode >= 0xb8 && opcode <= 0xbf ? ['taken', bytes.readUInt32LE(at + 1)] : null;
}

test('the search finds what a look at each byte does', async () => {
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(0xe8, 0xe9, 0x0f, 0x84, 0x8d, 0x3d, 0xbf, 0));
  const kinds = fc.constantFrom<ReferenceKind>('call', 'jump', 'taken');
  // The longer run-up puts the code across two steps of the search.
  const runUps = fc.constantFrom(0, 2 ** 14 - 9);
  const codes = fc.array(byte, { maxLength: 60, size: 'max' });
  const property = fc.property(runUps, codes, kinds, fc.boolean(), (runUp, code, kind, isFixed) => {
    const bytes = Buffer.concat([Buffer.alloc(runUp), Buffer.from(code)]);
    const [expected, found]: number[][][] = [[], []];
    for (let at = runUp; at + 6 <= bytes.length; at++) {
      const reference = referenceAt(bytes, at, isFixed);
      if (reference?.[0] === kind) expected.push([ADDRESS + at, reference[1]]);
    }
    findX86References(kind, bytes, ADDRESS, isFixed, (site, target) => found.push([site, target]));
    expect(found.sort(([a], [b]) => a - b)).toEqual(expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
