// Each stage reads the input or earlier stages, and returns what to store. None keeps anything in
// memory for the next, so an analysis can go on from wherever it stopped.
import type { OpenRequest, ReportProgress, Stage } from '../../shared/ingest.ts';
import { classify, GROUPINGS, largestOfSites, retainedByClass, tallySites } from '../analysis/census.ts';
import { dominatorTree, retainedSizes } from '../analysis/dominators.ts';
import { retainedTree } from '../analysis/retained-tree.ts';
import { pathShapes, referrersOf, shortestPaths } from '../analysis/shortest-paths.ts';
import { type Column, gathered, release, scattered } from '../models/columns.ts';
import { type Graph, type Heap, ROOT } from '../models/heap.ts';
import type { ThreadRecord } from '../models/stacks.ts';
import type { StageResult, TraceFile } from '../store/trace-file.ts';
import type { OpenInput } from './open-input.ts';

export interface StageContext {
  request: OpenRequest;
  input: OpenInput;
  /** Holds the earlier stages. */
  trace: () => TraceFile;
  onProgress: ReportProgress;
}

const begin = ({ onProgress }: StageContext, phase: string): void => onProgress({ phase, fraction: null });

const graphOf = (trace: TraceFile): Graph => ({
  firstEdge: trace.column('firstEdge'),
  edgeTarget: trace.column('edgeTarget'),
});

/** Applies `use` to a column that is needed no further. */
function spending<C extends Column, T>(column: C, use: (column: C) => T): T {
  const result = use(column);
  release(column);
  return result;
}

function threads(context: StageContext): StageResult {
  begin(context, 'Reading threads');
  const { request, input } = context;
  const { facts, warnings } = input.snapshot.describe();
  const dump = input.snapshot.readThreads();
  return {
    rows: {
      origin: [{ request, format: input.format, facts, fingerprint: input.fingerprint() }],
      frames: dump.frames,
      threads: dump.threads,
    },
    columns: {
      stackParent: dump.stacks.parent,
      stackFrame: dump.stacks.frame,
      stackRepeat: dump.stacks.repeat,
    },
    warnings: [...warnings, ...dump.warnings],
  };
}

function objectsOfThreads({ sites, site, address }: Heap, records: ThreadRecord[]): Int32Array {
  const isThread = Uint8Array.from(sites, ({ category }) => Number(category === 'thread'));
  const objects = new Map<number, number>();
  for (let object = 0; object < site.length; object++)
    if (isThread[site[object]]) objects.set(address[object], object);
  return Int32Array.from(records, (thread) => objects.get(thread.address) ?? ROOT);
}

function census(context: StageContext): StageResult {
  const heap = context.input.snapshot.readHeap(context.onProgress);
  begin(context, 'Storing the heap');
  const { sites, site, size, address, firstEdge, edgeTarget, edgeLabel, labelNames, warnings } = heap;
  const threadObject = objectsOfThreads(heap, context.trace().rows('threads'));
  return {
    rows: {
      sites,
      siteTallies: tallySites(sites.length, site, size),
      edgeLabels: labelNames.map((name) => ({ name })),
    },
    columns: { site, size, address, firstEdge, edgeTarget, edgeLabel, threadObject },
    warnings,
  };
}

function dominators(context: StageContext): StageResult {
  begin(context, 'Finding dominators');
  const trace = context.trace();
  const graph = graphOf(trace);
  const objectCount = graph.firstEdge.length - 1;
  const roots = new Set(graph.edgeTarget.subarray(0, graph.firstEdge[ROOT + 1]));
  const tree = dominatorTree(graph);
  release(graph.firstEdge, graph.edgeTarget);

  begin(context, 'Adding up retained sizes');
  const sites = trace.rows('sites');
  const byPosition = <C extends Column>(column: C): C =>
    spending(column, () => gathered(column, tree.object));
  const byObject = <C extends Column>(column: C): C =>
    spending(column, () => scattered(column, tree.object, objectCount));
  const site = byPosition(trace.column('site'));
  const size = byPosition(trace.column('size'));
  const retained = retainedSizes(
    tree,
    size,
    trace.rows('siteTallies').reduce((sum, { bytes }) => sum + bytes, 0),
  );
  const classRetained = GROUPINGS.flatMap((by) =>
    Array.from(retainedByClass(classify(sites, by), tree, site, retained), (bytes, key) => ({
      by,
      key,
      retained: bytes,
    })),
  );
  const siteExamples = Array.from(largestOfSites(sites.length, site, retained), (at) => ({
    example: tree.object[at],
    exampleRetained: retained[at],
  }));
  const { groups, groupSites, groupAt } = retainedTree({ ...tree, site, size, retained }, sites, roots);
  release(site, size, tree.end);
  const columns = {
    dominator: byObject(spending(tree.parent, (parent) => gathered(tree.object, parent))),
    retained: byObject(retained),
    retainedGroup: byObject(groupAt),
  };
  release(tree.object);
  return { rows: { classRetained, siteExamples, retainedGroups: groups, groupSites }, columns };
}

function paths(context: StageContext): StageResult {
  begin(context, 'Finding paths from the roots');
  const trace = context.trace();
  const graph = graphOf(trace);
  const shortest = shortestPaths(graph);
  const pathShape = spending(trace.column('site'), (site) => pathShapes(shortest, trace.rows('sites'), site));
  const { first, members } = referrersOf(graph);
  release(shortest.order, graph.firstEdge, graph.edgeTarget);
  return {
    columns: {
      pathParent: shortest.parent,
      pathDistance: shortest.distance,
      pathShape,
      firstReferrer: first,
      referrer: members,
    },
  };
}

export const STAGE_WORK: Record<Stage, (context: StageContext) => StageResult> = {
  threads,
  census,
  dominators,
  paths,
};
