// Deep native stacks, with names and lines, against gdb and eu-stack. EU_STACK may give a command for the latter.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { readCoreFile } from '../../../main/formats/elf-core/core-file.ts';
import { findImages } from '../../../main/formats/process/find-images.ts';
import type { Image } from '../../../main/formats/process/image.ts';
import { codeMapOf, walkThreads } from '../../../main/formats/process/native-stacks.ts';
import { targetOf } from '../../../main/formats/process/open-process.ts';
import { InputFile, readRange, readU64 } from '../../../main/io/input-file.ts';
import type { Memory } from '../../../main/target/memory.ts';
import { rangeAt } from '../../../main/target/module.ts';
import { plansFor } from '../../../main/unwind/plans.ts';
import { formatCount } from '../../../shared/format.ts';
import { bigInputs, formatSeconds, medians, type Row } from '../harness.ts';
import { against, measure, STILLFRAME } from '../whole-process.ts';

const EU_STACK = process.env.EU_STACK?.split(' ') ?? ['eu-stack'];

/** With the unwind rules already read, so that only the reads of the stack differ. */
async function walkSeconds(core: string, exe: string, depth: number) {
  const file = new InputFile(core);
  const dump = readCoreFile(file);
  const images: Image[] = [];
  findImages(dump, { request: { file: core, exe }, file, exe }, false, images);
  const target = targetOf(dump, images);
  const [map, plans] = [codeMapOf(target, images), plansFor(dump.architecture, 'auto')];
  const uncached = {
    extent: (address: number) => dump.memory.extent(address),
    word(address: number) {
      const { start, offset } = rangeAt(dump.regions, address)!;
      return readU64(readRange(file, offset + address - start, 8), 0);
    },
  } as Memory;
  const time = (memory: Memory) => {
    target.memory.dropCache();
    const startedMs = performance.now();
    assert.ok(walkThreads({ ...target, memory }, map, plans).stacks[0].places.length > depth);
    return (performance.now() - startedMs) / 1000;
  };
  const first = time(target.memory);
  const later = await medians('the walk', () =>
    Promise.resolve({ cached: time(target.memory), uncached: time(uncached) }),
  );
  images.forEach((image) => image.close());
  file.close();
  return { first, ...later };
}

export default async function deepStacks(): Promise<Row[]> {
  const folder = bigInputs('deep');
  const exe = join(folder, 'deep');
  const peers = [
    {
      depth: 10_000,
      of: 'gdb',
      target: 0.5,
      command: (core: string) => ['gdb', '-q', '-batch', '-nx', '-ex', 'bt', exe, core],
    },
    {
      depth: 1_000_000,
      of: 'eu-stack',
      target: 0.1,
      command: (core: string) => [...EU_STACK, '-s', '-i', '-n', '0', '-e', exe, '--core', core],
    },
  ];
  const rows: Row[] = [];
  for (const { depth, of, target, command } of peers) {
    const input = `deep-${depth}.core`;
    const core = join(folder, input);
    const peer = await measure(of, command(core), /main\b[^]*deep\.c:\d+/);
    const ours = [...STILLFRAME, 'stacks', core, '--exe', exe];
    const text = await measure('text', ours, /main +deep\.c:\d+/);
    const json = await measure('JSON', [...ours, '--json'], /"main".*deep\.c/);
    rows.push(
      against({ input, measure: '`stacks`, recursion folded', of, target }, text, peer),
      against(
        { input, measure: `\`stacks --json\`, ${formatCount(depth)} frames written`, of, target },
        json,
        peer,
      ),
    );
    const { first, cached, uncached } = await walkSeconds(core, exe, depth);
    rows.push(
      { input, measure: 'walk alone, reading the rules', result: formatSeconds(first) },
      { input, measure: 'walk alone, again', result: formatSeconds(cached) },
      {
        input,
        measure: 'walk alone, no memory cache',
        result: formatSeconds(uncached),
        ratio: uncached / cached,
        of: 'with it',
      },
    );
  }
  return rows;
}
