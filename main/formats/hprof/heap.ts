import { formatBytes, plural } from '../../../shared/text/format.ts';
import type { ReportProgress } from '../../../shared/input/ingest.ts';
import type { Problem } from '../../../shared/input/problems.ts';
import { release, resized } from '../../models/columns.ts';
import { type Heap, type HeapColumns, ROOT } from '../../models/heap.ts';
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
  const { builder } = reader;
  const graph = builder.build();
  const marker = new Marker(graph);
  marker.sweepFrom([ROOT]);
  const adopted = adoptUnreached(graph, marker, dump.firstClass);
  const label = reader.label('<unknown>');
  for (const object of adopted) builder.addEdge(object, label);
  builder.edgeTarget[0] = builder.objectCount;
  builder.addObject(0, keys.lostHolders, 0);
}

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
export function readHeap(
  dump: Dump,
  sizes: Sizes,
  { threads, frames, waits }: JavaThreads,
  onProgress: ReportProgress,
): Heap {
  const keys = new SiteKeys(dump.classes, frames);
  const roots = sortRoots(dump, threads);
  const reader = new GraphReader(dump, sizes, keys);
  if (dump.broken) reader.builder.addEdge(ROOT, reader.label('<unknown>'));
  reader.read(roots, onProgress);
  dump.index.release();
  release(dump.ids);

  onProgress({ phase: 'Leaving out garbage', fraction: null });
  if (dump.broken) addLostHolders(reader, dump, keys);
  const all = reader.builder.build();
  for (const { thread } of roots.threads)
    all.site[thread.object] = keys.ofThread(all.site[thread.object], thread);
  markStorage(all, reader.isStorage, keys);
  const marker = new Marker(all);
  marker.sweepFrom([ROOT]);
  const { positions } = dump;
  const position = positions.length < all.site.length ? resized(positions, all.site.length) : positions;
  const numbers = numberReached(marker, all.site.length);
  const unreachable = tallyUnreached(all, numbers);
  const renumbered = (objects: number[]): number[] =>
    objects.map((object) => numbers[object]).filter((object) => object >= 0);
  const lockWaits = waits.map((wait) => ({
    ...wait,
    thread: numbers[wait.thread],
    objects: renumbered(wait.objects),
    owners: renumbered(wait.owners),
  }));
  const columns = dropUnreached(
    { ...all, position, pathExceptions: reader.pathExceptions.toColumn() },
    numbers,
  );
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
