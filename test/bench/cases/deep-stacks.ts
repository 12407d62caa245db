// Deep native stacks, with names and lines, against gdb and eu-stack.
import assert from 'node:assert/strict';
import { readCoreFile } from '../../../main/formats/elf-core/core-file.ts';
import { findImages } from '../../../main/formats/common/process/find-images.ts';
import type { Image } from '../../../main/formats/common/process/image.ts';
import { codeMapOf, walkThreads } from '../../../main/formats/common/process/native-stacks.ts';
import { targetOf } from '../../../main/formats/common/process/open-process.ts';
import { InputFile, readRange, readU64 } from '../../../main/io/input-file.ts';
import type { Memory } from '../../../main/target/memory.ts';
import { rangeAt } from '../../../main/target/module.ts';
import { plansFor } from '../../../main/unwind/plans.ts';
import { bigInput, endingIn, medians, run, runPeer, secondsOf, STILLFRAME, type Trial } from '../harness.ts';
import { costRow, timeRow, type Yardstick } from '../rows.ts';

const EU_STACK = process.env.EU_STACK?.split(' ') ?? ['eu-stack'];

/** With the unwind rules already read, so that only the reads of the stack differ. */
async function walkSeconds(core: string, exe: string, depth: number) {
  const file = new InputFile(core);
  const dump = readCoreFile(file);
  const images: Image[] = [];
  findImages(dump, { request: { file: core, exe }, file, exe }, [], images);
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
    return secondsOf(() =>
      assert.ok(walkThreads({ ...target, memory }, map, plans).stacks[0].rawFrames.length > depth),
    );
  };
  const first = time(target.memory);
  const later = await medians(() =>
    Promise.resolve({ cached: time(target.memory), uncached: time(uncached) }),
  );
  images.forEach((image) => image.close());
  file.close();
  return { first, ...later };
}

function trialOf(
  depth: number,
  name: string,
  target: number,
  command: (exe: string, core: string) => string[],
): Trial {
  const input = `deep-${depth}.core`;
  async function* rows() {
    const [exe, core] = ['deep', input].map((file) => bigInput('deep', file));
    const peer = await medians(async () => ({
      cost: await runPeer(command(exe, core), endingIn(/main\b[^]*deep\.c:\d+/)),
    }));
    const own = (whole: RegExp, ...options: string[]) =>
      medians(() => run([...STILLFRAME, 'stacks', core, '--exe', exe, ...options], endingIn(whole)));
    const yardstick: Yardstick = [name, peer.cost?.seconds, target];
    yield costRow('`stacks`, recursion folded', await own(/main +deep\.c:\d+/), yardstick);
    yield costRow('`stacks --json`, every frame', await own(/"main".*deep\.c/, '--json'), yardstick);
    const { first, cached, uncached } = await walkSeconds(core, exe, depth);
    yield timeRow('Walk alone, reading the rules', first);
    yield timeRow('Walk alone, no memory cache', uncached, ['with it', cached]);
  }
  return { input, isHeadline: true, rows };
}

export default [
  trialOf(10_000, 'gdb', 0.5, (exe, core) => ['gdb', '-q', '-batch', '-nx', '-ex', 'bt', exe, core]),
  trialOf(1_000_000, 'eu-stack', 0.1, (exe, core) => [
    ...EU_STACK,
    '-s',
    '-i',
    '-n',
    '0',
    '-e',
    exe,
    '--core',
    core,
  ]),
];
