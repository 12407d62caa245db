import { firstIndex } from '../../../shared/util/binary-search.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import { type Column, newColumn, release } from '../../models/columns.ts';
import { type Contents, NO_CONTENTS } from '../../models/contents.ts';
import { type Graph, type Heap, isNamedLabel, objectsOfThreads, ROOT } from '../../models/heap.ts';
import { textAt, type Texts } from '../../models/texts.ts';
import type { PortableReader } from '../../store/portable/reader.ts';
import { allWhole, allWithin, check, haveLength, risesTo } from './checks.ts';

function reachesAll({ firstEdge, edgeTarget }: Graph): boolean {
  const count = firstEdge.length - 1;
  const [isSeen, queue] = [new Uint8Array(count), newColumn(count)];
  isSeen[ROOT] = 1;
  let seen = 1;
  for (let next = 0; next < seen; next++) {
    for (let edge = firstEdge[queue[next]], end = firstEdge[queue[next] + 1]; edge < end; edge++) {
      const target = edgeTarget[edge];
      if (target < 0 || isSeen[target] === 1) continue;
      isSeen[target] = 1;
      queue[seen++] = target;
    }
  }
  release(queue);
  return seen === count;
}

function readGraph(file: PortableReader, objectCount: number): Graph {
  const [firstEdge, edgeTarget] = [file.column('firstEdge'), file.column('edgeTarget')];
  check(
    objectCount > 0 &&
      haveLength(objectCount + 1, firstEdge) &&
      firstEdge[0] === 0 &&
      firstEdge[objectCount] === edgeTarget.length &&
      risesTo(firstEdge, edgeTarget.length) &&
      allWithin(edgeTarget, -objectCount, objectCount) &&
      reachesAll({ firstEdge, edgeTarget }),
    'references',
  );
  return { firstEdge, edgeTarget };
}

function totalOf(values: Column): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index];
  return total;
}

function checkedTexts(words: Int32Array, ends: Int32Array): Texts {
  check(risesTo(ends, words.byteLength), 'texts');
  return { words, ends };
}

function areLabels(labels: Int32Array, nameCount: number): boolean {
  for (let edge = 0; edge < labels.length; edge++)
    if (isNamedLabel(labels[edge]) && labels[edge] >>> 2 >= nameCount) return false;
  return true;
}

export function readHeap(file: PortableReader): Heap {
  const [[{ traits, isComplete, unreachable, memory }], sites, waits] = [
    file.table('heap'),
    file.table('sites'),
    file.table('waits'),
  ];
  const [site, size, address] = [file.column('site'), file.column('size'), file.column('address')];
  const threads = new Set(objectsOfThreads({ sites, site, address }, file.table('threads')));
  const isThread = (object: number): boolean => object !== ROOT && threads.has(object);
  check(
    haveLength(site.length, size, address) &&
      allWithin(site, 0, sites.length) &&
      allWithin(size, 0, Number.MAX_SAFE_INTEGER) &&
      allWhole(size) &&
      totalOf(size) <= Number.MAX_SAFE_INTEGER &&
      allWithin(address, 0, 2 ** 64) &&
      allWhole(address) &&
      traits.suspects.every((suspects) => allWithin(suspects.sites, 0, sites.length)) &&
      waits.every(({ thread, objects }) => isThread(thread) && allWithin(objects, 0, site.length)) &&
      waits.every(({ owners }) => allWithin(owners, 0, site.length)),
    'objects',
  );
  const graph = readGraph(file, site.length);
  const labelNames = checkedTexts(file.column('labelWords'), file.column('labelEnds'));
  const edges = {
    edgeLabel: file.column('edgeLabel'),
    privateLabels: file.column('privateLabels'),
    pathExceptions: file.column('pathExceptions'),
  };
  check(
    haveLength(graph.edgeTarget.length, edges.edgeLabel) &&
      areLabels(edges.edgeLabel, labelNames.ends.length) &&
      risesTo(edges.privateLabels, labelNames.ends.length - 1) &&
      risesTo(edges.pathExceptions, graph.edgeTarget.length - 1),
    'references',
  );
  return {
    sites,
    site,
    size,
    address,
    ...graph,
    ...edges,
    labelNames,
    traits,
    waits,
    unreachable,
    memory,
    isComplete,
    warnings: [],
  };
}

/** The previews that were shared, if any. */
export function sharedContents(file: PortableReader): Contents {
  const objects = lazy(() => file.column('previewObject'));
  const texts = lazy(() => checkedTexts(file.column('previewWords'), file.column('previewEnds')));
  return {
    ...NO_CONTENTS,
    preview(_address, object) {
      const index = firstIndex(objects().length, (at) => objects()[at] >= object);
      if (objects()[index] !== object || index >= texts().ends.length) return null;
      return textAt(
        index,
        (at) => texts().words[at],
        (at) => texts().ends[at],
      );
    },
  };
}
