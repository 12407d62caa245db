import { plural } from '../../../shared/text/format.ts';
import { InputError, type Problem } from '../../../shared/input/problems.ts';
import type { ByteSource } from '../../io/input-file.ts';
import { Closures } from '../../runtimes/ghc/closures.ts';
import { layoutWarnings } from '../../runtimes/ghc/core/detect-layout.ts';
import { InfoTables } from '../../runtimes/ghc/info-tables.ts';
import { type Layout, layoutFor, untag, VERSIONS } from '../../runtimes/ghc/layout.ts';
import type { Blocks, GhcProcess, RootSet } from '../../runtimes/ghc/process.ts';
import { readTso } from '../../runtimes/ghc/tso.ts';
import { ZONE_BYTES } from '../../runtimes/worklist.ts';
import { Memory, type Region } from '../../target/memory.ts';
import type { Records, Version } from './commands.ts';
import { SnapshotNames } from './names.ts';
import { inferOlderFrames } from './older-frames.ts';
import { readRecords } from './records.ts';
import { smallValues } from './small-values.ts';
import { readTables } from './tables.ts';
import { findWeakPointers } from './weak-pointers.ts';

const PROFILED_TABLE_BYTES = 32;
const NO_SOURCES =
  'The snapshot has no source lines. Build the program with -finfo-table-map and -fdistinct-constructor-tables.';

function layoutOf({ ghc, profiled, tablesNextToCode }: Version, { infoTables }: Records): Layout {
  const series = `${Math.floor(ghc / 100)}.${ghc % 100}`;
  const version = VERSIONS.find((known) => known.series === series);
  if (!version) {
    const known = VERSIONS.map((each) => each.series).join(', ');
    throw new InputError(
      `the snapshot is of a program built with GHC ${series}. Stillframe reads GHC ${known}.`,
    );
  }
  if (!tablesNextToCode)
    throw new InputError('the program was built without tables next to code, which Stillframe cannot read.');
  const hasLongTables = infoTables.values().some(({ start, end }) => end - start === PROFILED_TABLE_BYTES);
  // ghc-debug's stub waits in a foreign call while the program runs, which takes the threaded runtime.
  return layoutFor(version, true, profiled ?? hasLongTables);
}

/** ghc-debug cannot save a heap with compact regions. */
function blocksOf(regions: Region[]): Blocks {
  const zoneOf = (address: number): number => Math.floor(address / ZONE_BYTES);
  const zones = new Set<number>();
  for (const { start, end } of regions)
    for (let zone = zoneOf(start); zone * ZONE_BYTES < end; zone++) zones.add(zone);
  return {
    isHeap: (address) => zones.has(zoneOf(address)),
    mayHoldCompact: () => false,
    compactRegion: () => 0,
    pinnedBlock: () => 0,
    isPinnedBlock: () => false,
  };
}

function rootSets(others: number[], savedObjects: number[]): RootSet[] {
  const saved = new Set(savedObjects.map(untag));
  return [
    { name: 'Saved objects', closures: [...saved] },
    { name: 'Stable pointers', closures: others.filter((root) => !saved.has(root)) },
  ];
}

/** Code whose globals are unknown may be all that keeps a CAF alive, so either kind of hole can hide roots. */
function holes(inferredFrames: number, lostSrts: number): Problem[] {
  const parts = [
    inferredFrames > 0 && `${plural(inferredFrames, 'frame')} deep in a stack, whose contents were inferred`,
    lostSrts > 0 && plural(lostSrts, 'piece of code', 'pieces of code'),
  ].filter((part) => part !== false);
  if (parts.length === 0) return [];
  const message =
    `ghc-debug did not save the globals used by ${parts.join(', or by ')}. ` +
    'A top-level value that nothing else uses would be missing from the heap.';
  return [{ message }];
}

export function readSnapshotProcess(file: ByteSource): GhcProcess {
  const records = readRecords(file);
  const { version } = records;
  if (!version || !records.roots || records.blocks.length === 0 || records.infoTables.size === 0) {
    throw new InputError(
      'the snapshot holds no heap, only the answers to a few requests. Save it with ghc-debug’s makeSnapshot.',
    );
  }
  const layout = layoutOf(version, records);
  const memory = new Memory(smallValues(records, layout.headerBytes), records.blocks, records.staticClosures);
  const { byAddress: tables, lostSrts } = readTables(records, memory, layout);
  const closures = new Closures(memory, layout, new InfoTables((info) => tables.get(info) ?? null), false);
  const blocks = blocksOf(records.blocks);
  const roots = [...new Set(records.roots.map(untag))];
  const isThread = (root: number): boolean => closures.typeName(root) === 'TSO';
  const threads = roots
    .filter(isThread)
    .map((root) => readTso(closures, root))
    .sort((a, b) => a.id - b.id);
  const inferredFrames = inferOlderFrames(closures, blocks, threads, tables);
  const weakInfo = tables.keys().find((info) => tables.get(info)?.type.shape === 'weak');
  const ghc = `${layout.series}.${version.patchLevel}`;
  return {
    closures,
    blocks,
    names: new SnapshotNames(records, closures, threads),
    threads,
    // ghc-debug pauses the program, which saves every thread's state.
    running: new Map(),
    roots: () => ({
      sets: rootSets(
        roots.filter((root) => !isThread(root)),
        records.savedObjects,
      ),
      weakPointers: weakInfo ? findWeakPointers(closures, weakInfo, file, records.ordinaryBlocks) : [],
      warnings: holes(inferredFrames, lostSrts),
    }),
    heapBytes: records.blocks.reduce((bytes, { start, end }) => bytes + end - start, 0),
    foreign: [],
    facts: [`GHC ${ghc}`, ...(layout.profiled ? ['profiled'] : [])],
    warnings: [
      ...layoutWarnings(layout, ghc),
      ...(records.sources.size > 0 ? [] : [{ message: NO_SOURCES }]),
    ],
  };
}
