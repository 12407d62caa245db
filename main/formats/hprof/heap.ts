import { formatBytes, plural } from '../../../shared/text/format.ts';
import type { ReportProgress } from '../../../shared/input/ingest.ts';
import type { Problem } from '../../../shared/input/problems.ts';
import { type Column, release, resized } from '../../models/columns.ts';
import { type Heap, type HeapColumns, ROOT } from '../../models/heap.ts';
import type { Workers } from '../../parallel/workers.ts';
import { rangeAt } from '../../target/module.ts';
import type { Dump } from './dump.ts';
import {
  adoptUnreached,
  type Columns,
  dropUnreached,
  Marker,
  numberReached,
  tallyUnreached,
} from './garbage.ts';
import { GraphReader } from './graph.ts';
import { sortRoots } from './roots.ts';
import { numberSites, SiteKeys } from './sites.ts';
import type { Sizes } from './sizes.ts';
import type { JavaThreads } from './threads.ts';
import { JAVA_TRAITS } from './traits.ts';

/**
 * With roots or referrers lost, being unreached proves nothing. The last object, to which the root's first
 * edge leads, stands for whatever held such objects.
 */
function addLostHolders(reader: GraphReader, dump: Dump, keys: SiteKeys): void {
  const { piece } = reader;
  const graph = piece.columns();
  const marker = new Marker(graph);
  marker.sweepFrom([ROOT]);
  const adopted = adoptUnreached(graph, marker, dump.firstClass);
  const label = reader.label('<unknown>');
  graph.edgeTarget[0] = graph.site.length;
  for (const object of adopted) piece.addEdge(object, label);
  piece.addObject(keys.lostHolders, 0);
}

/** The objects that were made up get 0. */
const withLength = <C extends Column>(column: C, length: number): C =>
  column.length < length ? resized(column, length) : (column.subarray(0, length) as C);

function markStorage({ site }: HeapColumns, isStorage: Uint8Array, keys: SiteKeys): void {
  for (let object = 0; object < isStorage.length; object++)
    if (isStorage[object] === 1) site[object] = keys.asStorage(site[object]);
}

/** They stay in the graph, since they hold some of the app's objects. Returns what to say of them. */
function markSystemHeaps(
  { site, size, position }: Columns,
  { systemHeaps }: Dump,
  keys: SiteKeys,
): Problem[] {
  if (systemHeaps.length === 0) return [];
  let [own, shared] = [0, 0];
  for (let object = 0; object < site.length; object++) {
    const isShared = rangeAt(systemHeaps, position[object]) !== undefined;
    if (isShared) {
      site[object] = keys.asShared(site[object]);
      shared += size[object];
    } else own += size[object];
  }
  const message = `Only ${formatBytes(own)} of the heap is the app’s own. The other ${formatBytes(shared)} is in Android’s zygote and image heaps, which all apps share: those objects are marked “(shared)”, and no finding blames them.`;
  return shared > 0 ? [{ message }] : [];
}

/** Uses up the columns of `dump`. */
export async function readHeap(
  dump: Dump,
  sizes: Sizes,
  { threads, frames, waits }: JavaThreads,
  onProgress: ReportProgress,
  workers: Workers,
): Promise<Heap> {
  const keys = new SiteKeys(dump.classes, frames);
  const roots = sortRoots(dump, threads);
  const reader = new GraphReader(dump, sizes, keys);
  await reader.read(roots, onProgress, workers);

  onProgress({ phase: 'Leaving out garbage', fraction: null });
  if (dump.broken) addLostHolders(reader, dump, keys);
  const read = reader.piece.columns();
  const count = read.site.length;
  const all = { ...read, address: withLength(dump.ids, count), position: withLength(dump.positions, count) };
  for (const { thread } of roots.threads)
    all.site[thread.object] = keys.ofThread(all.site[thread.object], thread);
  markStorage(all, reader.isStorage, keys);
  const marker = new Marker(all);
  marker.sweepFrom([ROOT]);
  const numbers = numberReached(marker, count);
  const unreachable = tallyUnreached(all, numbers);
  const renumbered = (objects: number[]): number[] =>
    objects.map((object) => numbers[object]).filter((object) => object >= 0);
  const lockWaits = waits.map((wait) => ({
    ...wait,
    thread: numbers[wait.thread],
    objects: renumbered(wait.objects),
    owners: renumbered(wait.owners),
  }));
  const columns = dropUnreached(all, numbers);
  release(numbers);

  const warnings = markSystemHeaps(columns, dump, keys);
  if (reader.unreadableCount > 0) {
    warnings.push({
      message: `The fields of ${plural(reader.unreadableCount, 'object')} cannot be read, as the dump lacks their classes or has ones that do not fit. What only they hold is missing.`,
    });
  }
  return {
    ...columns,
    sites: numberSites(columns.site, keys, dump.classes),
    labelNames: dump.classes.edgeNames.build(),
    traits: JAVA_TRAITS,
    waits: lockWaits,
    unreachable,
    isComplete: !dump.broken && reader.unreadableCount === 0,
    warnings,
  };
}
