// The findings of a comparison of heaps: one for each cause.
import { changeOf } from '../../../shared/text/change-claims.ts';
import type { ChangeClaim, HolderClaim } from '../../../shared/contract.ts';
import { named } from '../../../shared/text/names.ts';
import { threadNoun, poolLabel } from '../../../shared/text/threads.ts';
import type { Aligned } from '../../analysis/compare/align.ts';
import { holderClaims, largest, type ThreadPlace, threadClaims } from '../../analysis/compare/heap-claims.ts';
import type { HolderRow } from '../../analysis/compare/holders.ts';
import type { ComparedHeap } from '../../analysis/compare/named-holders.ts';
import { pileGrowth } from '../../analysis/compare/pile-growth.ts';
import { stackPlace } from '../../analysis/stack-places.ts';
import { isNamedLabel, targetOf } from '../../models/heap.ts';
import { memoize } from '../../models/memoize.ts';
import { evidenceOf, heapEvidence } from '../stages/heap-evidence.ts';
import type { TraceData } from '../trace-data.ts';

function comparedHeap(data: TraceData): ComparedHeap {
  const textOf = memoize(Infinity, (own: number) => data.labelText(own));
  return {
    ...heapEvidence(evidenceOf(data), data, {}),
    readGroups: () => data.file.column('retainedGroup'),
    fieldOf(object, name) {
      const end = data.cell('firstEdge', object + 1);
      for (let edge = data.cell('firstEdge', object); edge < end; edge++) {
        const label = data.cell('edgeLabel', edge);
        if (isNamedLabel(label) && textOf(label) === name) return targetOf(data.cell('edgeTarget', edge));
      }
      return null;
    },
  };
}

/** `threads` are those of the last heap. */
function threadPlaces(traces: TraceData[]): (ThreadPlace & { threads: Set<number> })[] {
  const places = new Map<string, ThreadPlace & { threads: Set<number> }>();
  const zeros = (): number[] => traces.map(() => 0);
  traces.forEach((data, heap) => {
    const [stacks, frames, threads] = [data.stacks(), data.rows('frames'), data.rows('threads')];
    for (const [stack, members] of Map.groupBy(threads.keys(), (thread) => threads[thread].stack)) {
      const frame = stackPlace(stacks, frames, stack)?.frame;
      const place = frame ? named(frame) : null;
      const key = `${place?.name}\0${place?.module}\0${place?.location?.file}\0${place?.location?.line}`;
      const row = places.get(key) ?? {
        place,
        counts: zeros(),
        pools: new Map<string, number[]>(),
        noun: threadNoun(threads[members[0]]),
        threads: new Set<number>(),
      };
      places.set(key, row);
      for (const thread of members) {
        row.counts[heap]++;
        if (heap === traces.length - 1) row.threads.add(thread);
        const pool = poolLabel(threads[thread].label ?? '');
        if (pool) row.pools.set(pool, row.pools.get(pool) ?? zeros());
        const counts = row.pools.get(pool);
        if (counts) counts[heap]++;
      }
    }
  });
  return [...places.values()];
}

/** The traces come earliest first. Holders without a name that lasts are compared by `rows`. */
export function growthClaims(traces: TraceData[], rows: HolderRow[], aligned: Aligned): ChangeClaim[] {
  const places = threadPlaces(traces);
  const threads = threadClaims(places);
  const growth = pileGrowth(traces.map(comparedHeap));
  const holders: HolderClaim[] = [];
  for (const { claim, crowd } of growth.claims) {
    // More threads take more room, and then the threads are the cause.
    const cause = threads.find(({ counts, held }) => {
      const there = places.find((place) => place.counts === counts)?.threads;
      if (!crowd || held || changeOf(crowd.counts) * 2 < Math.max(changeOf(counts), crowd.counts[0]))
        return false;
      return crowd.threads.filter((thread) => there?.has(thread)).length * 2 > crowd.threads.length;
    });
    if (cause) cause.held = claim;
    else holders.push(claim);
  }
  const others = rows.filter(
    (row) =>
      growth.claimedOf(row) * 2 < changeOf(row.bytes) &&
      !(threads.length > 0 && row.ofThreads === 'own' && changeOf(row.counts) > 0),
  );
  const shown = largest([
    ...holders,
    ...holderClaims(others, aligned, { all: rows, wordsFor: (row) => growth.wordsFor(row) }),
  ]);
  // Threads come before what they hold.
  const held = new Set(others.flatMap(({ ofThreads, name }) => (ofThreads ? [name] : [])));
  const first = shown.findIndex(({ holder }) => held.has(holder));
  const at = first < 0 ? shown.length : first;
  return [...shown.slice(0, at), ...threads, ...shown.slice(at)];
}
