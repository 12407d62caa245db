import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DebugInfo } from '../../../main/debuginfo/debug-info.ts';
import { Elf } from '../../../main/debuginfo/elf.ts';
import { answers, elfOf, folderWith, program } from '../../fixtures/debuginfo/programs.ts';

const UNIT_BYTES = 2 ** 20;
const UNITS = 500;

/** The program with its .debug_info moved to the end, and followed by 500 units of 1 MiB that cover no code. */
function enlarged(name) {
  const original = program(name);
  const elf = elfOf(original);
  const section = elf.section('.debug_info');
  const head = Buffer.concat([original, elf.contents(section)]);
  const header = Number(head.readBigUInt64LE(40)) + elf.sections.indexOf(section) * 64;
  head.writeBigUInt64LE(BigInt(original.length), header + 24);
  head.writeBigUInt64LE(BigInt(section.size + UNITS * UNIT_BYTES), header + 32);
  const unit = Buffer.alloc(UNIT_BYTES);
  elf.contents(section).copy(unit, 0, 0, 13);
  unit.writeUInt32LE(UNIT_BYTES - 4);
  const source = {
    size: head.length + UNITS * UNIT_BYTES,
    bytesRead: 0,
    readInto(target, offset) {
      source.bytesRead += target.length;
      for (let index = 0, at = offset; index < target.length; index++, at++) {
        target[index] = at < head.length ? head[at] : unit[(at - head.length) % UNIT_BYTES];
      }
    },
  };
  return source;
}

test.each([
  ['with .debug_aranges', 'gcc-5', 100_000],
  ['without it', 'clang-5', 5_000_000],
])('naming reads little of 500 MiB of DWARF %s, and nothing twice', (_, name, limit) => {
  const source = enlarged(name);
  const info = new DebugInfo(new Elf(source), join(folderWith(), name), {
    recordedPath: name,
    debugDirs: [],
  });
  const expected = answers(name);
  const lines = () => expected.map(({ address }) => info.framesAt(address).at(-1).line);
  expect(lines()).toEqual(expected.map(({ frames }) => frames.at(-1).Line));
  const { bytesRead } = source;
  expect(bytesRead).toBeLessThan(limit);
  lines();
  expect(source.bytesRead).toBe(bytesRead);
});
