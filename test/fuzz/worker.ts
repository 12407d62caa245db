// Runs cases, in a thread that can be ended if one hangs.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parentPort, workerData } from 'node:worker_threads';
import { Elf } from '../../main/debuginfo/elf.ts';
import { openTrace } from '../../main/engine/engine.ts';
import { ingest } from '../../main/engine/ingest.ts';
import { BufferSource } from '../../main/io/byte-sources.ts';
import { InputFile } from '../../main/io/input-file.ts';
import { InputError } from '../../shared/input/problems.ts';
import { largestAllocation } from './allocations.ts';
import type { Case, Outcome } from './fuzz.ts';
import { pick, randomFor, type Region, truncate } from './mutations.ts';
import { answersOf } from './questions.ts';
import { TARGETS } from './targets.ts';

/** No capture here needs a piece of memory so large. */
const MAX_ALLOCATION_BYTES = 2 ** 27;
const home = (process.env.STILLFRAME_HOME = join(workerData, 'library'));

let onRead: ((path: string, region: Region) => void) | undefined;
const { readInto } = InputFile.prototype;
InputFile.prototype.readInto = function (target, offset) {
  onRead?.(this.path, [offset, target.length]);
  readInto.call(this, target, offset);
};

async function analyse(request) {
  let trace;
  try {
    trace = await openTrace(await ingest(request), () => ({ folders: [], mappings: [], choices: {} }));
    return { answers: [...answersOf(trace)], warnings: trace.info().warnings };
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  } finally {
    trace?.close();
    rmSync(home, { recursive: true, force: true });
  }
}

/** Writes a target's files and analyses them undamaged, to learn the answers and which parts are read. */
async function prepare(name: string) {
  const { files, victim = 'input', regions: chosen, shows } = TARGETS[name];
  const folder = join(workerData, name);
  mkdirSync(folder, { recursive: true });
  const all = files();
  for (const [file, bytes] of Object.entries(all)) writeFileSync(join(folder, file), bytes);
  const exe = all.exe && join(folder, 'exe');
  const request = { file: join(folder, 'input'), exe, sysroot: folder, debugDirs: [folder] };
  const [path, bytes] = [join(folder, victim), all[victim]];
  const read: Region[] = [[0, bytes.length]];
  if (victim !== 'input' && bytes[0] === 0x7f)
    read.push(
      ...new Elf(new BufferSource(bytes)).sections.map(({ fileOffset, size }): Region => [fileOffset, size]),
    );
  onRead = (file, region) => file === path && read.push(region);
  const sound = await analyse(request).finally(() => (onRead = undefined));
  if (!sound) throw new Error(`${name} is refused undamaged.`);
  if (shows && !JSON.stringify(sound.answers).includes(shows))
    throw new Error(`${name} does not show ${shows}.`);
  const regions =
    chosen?.() ?? read.filter(([offset, length]) => length > 0 && offset + length <= bytes.length);
  return { name, request, path, bytes, regions, sound };
}

let prepared: Awaited<ReturnType<typeof prepare>> | undefined;

async function run({ target, number }: Case): Promise<Outcome> {
  if (prepared?.name !== target) prepared = await prepare(target);
  const { request, path, bytes, regions, sound } = prepared;
  const random = randomFor(`${target} ${number}`);
  const mutation = pick(random, TARGETS[target].mutations);
  const damaged = mutation(bytes, random, regions);
  writeFileSync(path, damaged);
  largestAllocation();
  const result = await analyse(request);
  const largest = largestAllocation();
  if (largest.bytes > MAX_ALLOCATION_BYTES)
    return { fault: `It allocated ${largest.bytes} bytes: ${largest.stack}` };
  if (!result) return 'refused';
  if (!isDeepStrictEqual(result.warnings, sound?.warnings)) return 'warned';
  if (mutation !== truncate || isDeepStrictEqual(result.answers, sound?.answers)) return 'read';
  if (TARGETS[target].mayEnd?.(damaged)) return 'read';
  return { fault: `A cut file looks whole: ${damaged.length} of ${bytes.length} bytes` };
}

parentPort!.on('message', async (order: Case) =>
  parentPort!.postMessage(await run(order).catch((error) => ({ fault: String(error.stack) }))),
);
