// Finds GHC's runtime in a stopped process, without needing symbols.
import { baseName } from '../../../../shared/text/format.ts';
import { InputError, type Problem } from '../../../../shared/input/problems.ts';
import { byStart, type Module, rangeAt } from '../../../target/module.ts';
import { bytesIn, without } from '../../../target/ranges.ts';
import type { Target } from '../../../target/target.ts';
import type { Closures } from '../closures.ts';
import type { Info } from '../info-tables.ts';
import type { GhcProcess, RunningThread } from '../process.ts';
import { readTso, type Tso } from '../tso.ts';
import { accountForMemory } from './account.ts';
import { CoreBlocks, heapRanges } from './blocks.ts';
import {
  detectLayout,
  ipeFormatsOf,
  layoutsOf,
  layoutWarnings,
  statedVersion,
  unknownLayout,
  versionInRuntime,
} from './detect-layout.ts';
import { findGenerations, type Generations, nonmovingLists } from './generations.ts';
import { findIpeNodes } from './ipe.ts';
import { IpeIndex } from './ipe-index.ts';
import { CoreNames } from './names.ts';
import { findRoots } from './roots.ts';
import { readRunningThread } from './running.ts';
import { findThreadLabels } from './thread-labels.ts';

export function isHaskellLibrary(path: string): boolean {
  return baseName(path).startsWith('libHS');
}

function findRuntime({ memory }: Target, modules: Module[], version: string | null): [Module, Generations] {
  const libraries = modules.filter(({ name }) => name.startsWith('libHSrts'));
  for (const module of [...libraries, ...modules]) {
    const generations = findGenerations(memory, module);
    if (generations) return [module, generations];
  }
  throw unknownLayout(version);
}

function listThreads(closures: Closures, heads: number[]): Tso[] {
  const seen = new Set<number>();
  const isThread = ({ type }: Info): boolean => type.shape === 'thread';
  return heads
    .flatMap((head) => [
      ...closures.list(closures.follow(head), closures.layout.thread.globalLink, isThread, seen),
    ])
    .map((address) => readTso(closures, address))
    .sort((a, b) => a.id - b.id);
}

function cautions(ipe: IpeIndex, inParallelCollection: boolean): Problem[] {
  const noIpe = ipe.isUnreadable
    ? 'The program’s compressed source tables are damaged, so there are no source lines. Copy the executable again.'
    : 'The program was built without -finfo-table-map, so there are no source lines. ' +
      'Add it, and -fdistinct-constructor-tables, to the GHC options.';
  const parallel =
    'The dump may have been taken during a parallel garbage collection, so stacks and sizes are approximate. ' +
    'Dump again for exact ones.';
  return [
    ...(inParallelCollection ? [{ message: parallel }] : []),
    ...(ipe.isEmpty ? [{ message: noIpe }] : []),
  ];
}

export function readGhcProcess(target: Target): GhcProcess {
  const { memory } = target;
  const haskellModules = target.modules.filter(
    (module) =>
      module.record.isExecutable || isHaskellLibrary(module.name) || statedVersion([module]) !== null,
  );
  const version =
    statedVersion(haskellModules) ??
    haskellModules.map(({ elf }) => versionInRuntime(elf)).find(Boolean) ??
    null;
  const candidates = layoutsOf(version);
  const [runtime, generations] = findRuntime(target, haskellModules, version);
  if (generations.compacting) {
    throw new InputError(
      'the dump was taken during a compacting garbage collection (+RTS -c), which leaves the heap unreadable. Dump again.',
    );
  }

  const blocks = new CoreBlocks(memory);
  const heap = heapRanges(memory, target.dumped);
  const nonmoving = nonmovingLists(memory, blocks, runtime, heap);
  const threadLists = [...generations.threadLists, ...nonmoving];
  const weakLists = [...generations.weakLists, ...nonmoving];

  const code = [...target.modules.flatMap((module) => module.code), ...target.generatedCode].sort(byStart);
  const isCode = (address: number): boolean => rangeAt(code, address) !== undefined;
  const closures = detectLayout(memory, { ...generations, threadLists }, version, isCode, () =>
    findThreadLabels(memory, runtime.bss),
  );
  const { layout } = closures;
  const ipe = new IpeIndex(
    findIpeNodes(
      memory,
      haskellModules.flatMap(({ data }) => data),
      isCode,
      ipeFormatsOf(candidates, layout),
    ),
  );
  const threads = listThreads(closures, threadLists);
  const names = new CoreNames(target.modules, closures, ipe, threads);
  const capabilities = [...new Set(threads.map(({ capability }) => capability))];
  const running = new Map<number, RunningThread>();
  for (const thread of threads) {
    const found = thread.finished ? null : readRunningThread(target, closures, blocks, names, thread);
    if (found) running.set(thread.stack, found);
  }

  const ways = {
    threaded: layout.threaded,
    profiled: layout.profiled,
    dynamic: !runtime.record.isExecutable,
    'dumped during a garbage collection': generations.collecting,
  };
  return {
    closures,
    blocks,
    names,
    threads,
    running,
    roots: () => findRoots(closures, blocks, runtime, capabilities, weakLists),
    heapBytes: bytesIn(heap),
    foreign: without(target.writable, [...heap, ...target.images]),
    account: (account, traced) =>
      accountForMemory(
        account,
        { memory, runtime, collecting: generations.collecting, ranges: heap },
        traced,
      ),
    facts: [
      version ? `GHC ${version}` : `like GHC ${layout.series}`,
      ...Object.entries(ways).flatMap(([way, holds]) => (holds ? [way] : [])),
    ],
    warnings: [
      ...layoutWarnings(layout, version),
      ...cautions(ipe, generations.collecting && capabilities.length > 1),
    ],
  };
}
