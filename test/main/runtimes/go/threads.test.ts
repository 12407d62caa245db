// A stripped Go 1.24 program that printed its goroutines, and then panicked.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Elf } from '../../../../main/debuginfo/elf.ts';
import { readPclntab } from '../../../../main/debuginfo/go/pclntab.ts';
import { BufferSource } from '../../../../main/io/byte-sources.ts';
import { dumpedGoroutines, expectFaults, lineAt, listedGoroutines } from '../../../fixtures/go/threads.ts';
import { coreFixture, unpacked, unpackedJson } from '../../../fixtures/unpacked.ts';
import { json } from '../../cli/run.ts';

function ask(command: string, ...options: string[]) {
  const { file, exe } = coreFixture('go/threads').request;
  return json(command, file, '--exe', exe, ...options);
}

test('lists goroutines as the runtime does, and blames the panic on its line', () => {
  const { threads, crash } = ask('stacks', '--quick');
  const listed = listedGoroutines(threads);
  for (const [id, want] of dumpedGoroutines(unpackedJson('go/threads')))
    if (id !== '1') expect(listed.get(id), id).toEqual(want);
  expect(threads.filter(({ complete }: any) => !complete)).toEqual([]);
  expect(crash).toMatchObject({
    cause: 'panic',
    message: 'no such error',
    thread: '1',
    frame: { function: 'main.crash', line: lineAt('error') },
  });
});

test('reports the goroutines that nothing can wake, and no others', () => {
  expectFaults(ask('summary').findings);
});

test('a damaged pclntab gives answers that end, and never throws', async () => {
  const exe = unpacked('go/threads');
  const { fileOffset, size } = new Elf(new BufferSource(exe)).section('.gopclntab')!;
  const damage = fc.array(fc.tuple(fc.nat(size - 64), fc.nat(255)), { minLength: 200, maxLength: 400 });
  await fc.assert(
    fc.property(damage, (runs) => {
      const bytes = Buffer.from(exe);
      for (const [at, value] of runs) bytes.fill(value, fileOffset + at, fileOffset + at + 64);
      const table = readPclntab(new Elf(new BufferSource(bytes)));
      for (let pc = table?.module.text ?? 0; table && pc < table.module.etext; pc += 997) {
        const func = table.functionAt(pc);
        if (func) expect(table.callsAt(func, pc).at(-1)?.name).toBe(func.name);
      }
    }),
    { seed: 1, numRuns: 10 },
  );
});
