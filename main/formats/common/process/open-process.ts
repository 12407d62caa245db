// From a dump of a process, whatever its container, to the models.
import { lazy } from '../../../../shared/util/lazy.ts';
import type { Snapshot } from '../../../models/snapshot.ts';
import { heapBytes } from '../../../runtimes/ghc/core/blocks.ts';
import { readGhcProcess } from '../../../runtimes/ghc/core/process.ts';
import { ghcModels } from '../../../runtimes/ghc/models.ts';
import { Memory } from '../../../target/memory.ts';
import { rangeAt } from '../../../target/module.ts';
import type { Target } from '../../../target/target.ts';
import { plansFor } from '../../../unwind/plans.ts';
import { stgRunPlans } from '../../../unwind/stg-run.ts';
import type { Plan } from '../../../unwind/walk.ts';
import type { Input } from '../../format.ts';
import { readAddresses } from './addresses.ts';
import type { ProcessDump } from './dump.ts';
import { findImages } from './find-images.ts';
import type { Image } from './image.ts';
import { readThreadDump } from './thread-dump.ts';

/** GHC's heap starts a mapping, or nearly. Searching the whole of a large native core would be slow. */
const HEAP_SEARCH_BYTES = 8 * 2 ** 20;

function hasGhcHeap({ memory, regions }: ProcessDump): boolean {
  return regions.some(
    ({ start, end }) => heapBytes(memory, [{ start, end: Math.min(end, start + HEAP_SEARCH_BYTES) }]) > 0,
  );
}

export function targetOf(dump: ProcessDump, images: Image[]): Target {
  const { architecture, regions, threads } = dump;
  const modules = images.flatMap(({ module }) => module ?? []);
  return {
    architecture,
    memory: new Memory(
      modules.flatMap((module) => module.regions(false)),
      regions,
    ),
    dumped: regions,
    generatedCode: dump.executable.filter(({ start }) => !rangeAt(images, start)),
    modules,
    threads,
  };
}

export function openProcess(dump: ProcessDump, input: Input): Snapshot {
  const { facts, architecture } = dump;
  const { unwinder = 'auto' } = input.request;
  const isHaskell = dump.holdsHeap && hasGhcHeap(dump);
  const images: Image[] = [];
  const close = (): void => images.forEach((image) => image.close());
  try {
    findImages(dump, input, isHaskell, images);
    const target = lazy(() => targetOf(dump, images));
    const ghc = isHaskell ? lazy(() => readGhcProcess(target())) : null;
    const plans = (): Plan[] => [
      ...(isHaskell ? stgRunPlans(architecture) : []),
      ...plansFor(architecture, unwinder),
    ];
    return {
      ...(ghc ? ghcModels(ghc, facts) : { describe: () => ({ facts, warnings: [] }) }),
      readThreads: () => readThreadDump(dump, target(), images, plans(), ghc?.() ?? null),
      readAddresses: (sink) => readAddresses(dump, target(), images, plans(), sink),
      run: {
        program: dump.modules.find(({ isExecutable }) => isExecutable)?.path ?? null,
        pid: dump.pid ?? null,
      },
      home: dump.home,
      dependencies: [unwinder, ...images.flatMap((image) => image.dependencies())],
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}
