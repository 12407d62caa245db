// From a dump of a process, whatever its container, to the models.
import { lazy } from '../../../../shared/util/lazy.ts';
import type { ByteSource } from '../../../io/input-file.ts';
import { NO_CONTENTS } from '../../../models/contents.ts';
import type { Snapshot } from '../../../models/snapshot.ts';
import { ProcessHeap } from '../../../runtimes/process-heap.ts';
import type { RuntimeModels } from '../../../runtimes/runtime.ts';
import { RUNTIMES } from '../../../runtimes/runtimes.ts';
import { Memory } from '../../../target/memory.ts';
import { rangeAt } from '../../../target/module.ts';
import type { Target } from '../../../target/target.ts';
import { plansFor } from '../../../unwind/plans.ts';
import type { Plan } from '../../../unwind/walk.ts';
import type { Input, Open } from '../../format.ts';
import { readAddresses } from './addresses.ts';
import type { NamedReader, ProcessDump } from './dump.ts';
import { findImages } from './find-images.ts';
import type { Image } from './image.ts';
import { readThreadDump } from './thread-dump.ts';
import { withSavedNames } from './thread-names.ts';
import { ProcessVariables } from './variables/process-variables.ts';

export function targetOf(dump: ProcessDump, images: Image[]): Target {
  const { architecture, regions, threads, writable = [], firstStack = 0 } = dump;
  const modules = images.flatMap(({ module }) => module ?? []);
  return {
    architecture,
    memory: new Memory(
      modules.flatMap((module) => module.regions(false)),
      regions,
    ),
    dumped: regions,
    writable,
    firstStack,
    isCut: Boolean(dump.truncation),
    images,
    generatedCode: dump.executable.filter(({ start }) => !rangeAt(images, start)),
    modules,
    threads,
  };
}

/** The models that several runtimes can add to are read in the order of the list. */
function heapModels(
  runtimes: RuntimeModels[],
): Pick<Snapshot, 'readHeap' | 'hasNoHeapWaits' | 'contents' | 'nameBands'> {
  if (!runtimes.some(({ readHeap }) => readHeap)) return {};
  return {
    readHeap(onProgress) {
      const heap = new ProcessHeap();
      for (const { readHeap } of runtimes) readHeap?.(heap, onProgress);
      return heap.finish();
    },
    hasNoHeapWaits: !runtimes.some((one) => one.readHeap && one.readThreads && !one.hasNoHeapWaits),
    contents: (stored, source) =>
      runtimes.reduce((earlier, { contents }) => contents?.(stored, earlier, source) ?? earlier, NO_CONTENTS),
    nameBands: runtimes.find(({ nameBands }) => nameBands)?.nameBands,
  };
}

function openProcess(dump: ProcessDump, input: Input, all: NamedReader[]): Snapshot {
  const { facts, architecture } = dump;
  const { unwinder = 'auto' } = input.request;
  const readers = all.filter((reader) => reader.recognises(dump));
  const images: Image[] = [];
  const close = (): void => images.forEach((image) => image.close());
  try {
    findImages(dump, input, readers, images);
    const target = lazy(() => targetOf(dump, images));
    const runtimes = readers.map((reader) => ({ name: reader.name, ...reader.attach(target, dump) }));
    const plans = (): Plan[] => [
      ...readers.flatMap((reader) => reader.unwindPlans?.(architecture) ?? []),
      ...plansFor(architecture, unwinder),
    ];
    return {
      describe() {
        const parts = runtimes.flatMap((runtime) => runtime.describe?.() ?? []);
        return {
          facts: [...facts, ...parts.flatMap((part) => part.facts)],
          warnings: [
            ...(dump.truncation ? [dump.truncation] : []),
            ...parts.flatMap(({ warnings }) => warnings),
          ],
        };
      },
      readThreads: () => readThreadDump(dump, target(), images, plans(), runtimes),
      readAddresses: (sink) => readAddresses(dump, target(), images, plans(), sink),
      variables: () => new ProcessVariables(target(), images, plans()),
      ...heapModels(runtimes),
      run: {
        program: dump.modules.find(({ isExecutable }) => isExecutable)?.path ?? null,
        pid: dump.pid ?? null,
      },
      home: dump.home,
      dependencies: [
        unwinder,
        ...dump.threads.flatMap(({ id, name }) => (name === null ? [] : `${id} ${name}`)),
        ...images.flatMap((image) => image.dependencies()),
      ],
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}

export async function opensProcess(read: (file: ByteSource) => ProcessDump): Promise<Open> {
  const readers: NamedReader[] = [];
  for (const runtime of RUNTIMES)
    if (runtime.loadReader) readers.push({ name: runtime.name, ...(await runtime.loadReader()) });
  return (input) => openProcess(withSavedNames(read(input.file), input.request.file), input, readers);
}
