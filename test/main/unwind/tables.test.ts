import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Elf } from '../../../main/debuginfo/elf.ts';
import { openSection } from '../../../main/debuginfo/sections.ts';
import { BufferSource } from '../../../main/io/byte-sources.ts';
import { Cursor } from '../../../main/io/cursor.ts';
import { X86_64 } from '../../../main/target/architecture.ts';
import { UnwindTables } from '../../../main/unwind/cfi/tables.ts';
import { evaluate, readExpression } from '../../../main/unwind/expression.ts';
import { nativeBytes } from '../../fixtures/native.ts';
import { cellsOf, readelfRows } from './readelf-rows.ts';

function tablesOf(bytes: Buffer) {
  const elf = new Elf(new BufferSource(bytes));
  return new UnwindTables((name) => openSection(elf, name), X86_64);
}
const rowsOf = (program: string) => [...readelfRows(nativeBytes(`${program}.rows`).toString())];

test.each(['eh', 'debug', 'fp'])("the rules of %s are readelf's at both ends of every row", (program) => {
  const tables = tablesOf(nativeBytes(program));
  const rows = rowsOf(program);
  expect(rows.length).toBeGreaterThan(20);
  for (const { first, last, cells } of rows) {
    for (const pc of [first, last]) expect(cellsOf(tables.ruleAt(pc)!, X86_64.dwarfRegisters)).toEqual(cells);
  }
  expect([tables.ruleAt(1), tables.ruleAt(2 ** 40)]).toEqual([null, null]);
});

test.each([
  ['eh', '.eh_frame'],
  ['eh', '.eh_frame_hdr'],
  ['debug', '.debug_frame'],
])('damage to %s %s never throws', (program, name) => {
  const [sound, rows] = [nativeBytes(program), rowsOf(program)];
  const { fileOffset, size } = new Elf(new BufferSource(sound)).section(name)!;
  const damage = fc.array(fc.tuple(fc.nat(size - 1), fc.nat(255)), { minLength: 1, maxLength: 8 });
  const property = fc.property(damage, (changes) => {
    const bytes = Buffer.from(sound);
    for (const [at, value] of changes) bytes[fileOffset + at] = value;
    const tables = tablesOf(bytes);
    expect(() => rows.forEach(({ last }) => tables.ruleAt(last))).not.toThrow();
  });
  return fc.assert(property, { seed: 1, numRuns: 200 });
});

const run = (code: number[], registers: Record<number, number> = {}) =>
  evaluate(
    readExpression(new Cursor(new BufferSource(Buffer.from([code.length, ...code])))),
    { register: (number) => registers[number] ?? NaN, word: () => NaN, byte: () => NaN },
    NaN,
  );

test("the linkage table's expression counts the word that an entry pushes at its eleventh byte", () => {
  // rsp + 8 + ((rip & 15) >= 11) << 3
  const code = [0x77, 8, 0x80, 0, 0x3f, 0x1a, 0x3b, 0x2a, 0x33, 0x24, 0x22];
  const sp = 0x7ffc_0000_1000;
  expect([0x7f00_0000_102a, 0x7f00_0000_102b].map((pc) => run(code, { 7: sp, 16: pc }) - sp)).toEqual([
    8, 16,
  ]);
});

test('expressions align wide addresses, move values and branch', () => {
  expect(run([0x77, 0, 0x09, 0xe0, 0x1a], { 7: 0x7ffc_8000_103f })).toBe(0x7ffc_8000_1020);
  // 1 2 3 rot leaves 3 1 2; then 3 - (1 - 2).
  expect(run([0x31, 0x32, 0x33, 0x17, 0x1c, 0x1c])).toBe(4);
  expect(run([0x35, 0x32, 0x14, 0x16, 0x1c, 0x1e])).toBe(15);
  expect([0x30, 0x31].map((flag) => run([0x37, flag, 0x28, 1, 0, 0x39]))).toEqual([9, 7]);
  expect([run([0x2f, 0xfd, 0xff]), run([0x22]), run([0x77, 0])]).toEqual([NaN, NaN, NaN]);
});
