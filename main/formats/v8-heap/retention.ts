// Which edges count for dominators, by Chrome DevTools' rules.
import { IntList, release } from '../../models/columns.ts';
import { ROOT } from '../../models/heap.ts';
import type { Task, Workers } from '../../parallel/workers.ts';
import { EDGE, NODE } from './header.ts';
import { forEachNode, type Links, linksOf } from './records.ts';
import type { Sections } from './sections.ts';
import { weakMapPair } from './weak-maps.ts';

export const DOCUMENTS = '(Document DOM trees)';

/** V8 holds their strings weakly, though a snapshot does not say so. */
const STRING_TABLES = ['(Internalized strings)', '(External strings)'];

/** The program itself reaches it, not only the engine or a debugger. */
const PAGE_OWNED = 1;
const REACHED = 2;
const HAS_HOLDER = 4;
/** Marked, but its edges are not followed yet. */
const DUE = 8;
/** When this share of all nodes is due, going through them in order is faster than leaping about. */
const SWEEP_SHARE = 1 / 256;

export interface Retention {
  /** The edges, in order, that only one of dominators and paths leaves out. */
  exceptions: Int32Array;
  /** The nodes, in order, that must hang from the root for everything to be reached. */
  unreachable: Int32Array;
}

/** Marks all that `seeds` reach, over edges that are not negative or, if `widely`, not weak. */
function spread(
  { firstEdge, edgeType: type, target }: Links,
  flags: Uint8Array,
  seeds: Iterable<number>,
  marks: number,
  widely: boolean,
): void {
  const pending = new IntList();
  const follow = (node: number, sweptTo: number): void => {
    flags[node] &= ~DUE;
    for (let edge = firstEdge[node], end = firstEdge[node + 1]; edge < end; edge++) {
      let next = target[edge];
      if (next < 0) {
        if (!widely || type[edge] === EDGE.weak) continue;
        next = ~next;
      }
      if ((flags[next] & marks) !== 0) continue;
      flags[next] |= marks | DUE;
      if (next < sweptTo) pending.push(next);
    }
  };
  for (const seed of seeds) {
    if ((flags[seed] & marks) === 0) pending.push(seed);
    if ((flags[seed] & marks) === 0) flags[seed] |= marks | DUE;
  }
  while (pending.length > 0) {
    if (pending.length < flags.length * SWEEP_SHARE) follow(pending.values[--pending.length], flags.length);
    else {
      pending.length = 0;
      for (let node = 0; node < flags.length; node++) if ((flags[node] & DUE) !== 0) follow(node, node);
    }
  }
}

/** In order, the edges from a WeakMap's table to its values. */
function weakMapHolds({ nodes, edges, strings }: Sections): Int32Array {
  const { firstEdge, type: nodeType, id } = nodes;
  const { type, name } = edges;
  const holds = new IntList();
  const search = (node: number): void => {
    for (let edge = firstEdge[node], end = firstEdge[node + 1]; edge < end; edge++)
      if (type[edge] === EDGE.internal && weakMapPair(strings, name[edge])?.table === id[node])
        holds.push(edge);
  };
  const { array } = NODE;
  for (let node = 0; node < nodes.count; node++) if (nodeType[node] === array) search(node);
  return holds.toColumn();
}

/** Makes weak edges, shortcuts and `holds` negative. Returns the last two, with their nodes. */
function signByType({ nodeType, firstEdge, edgeType, target }: Links, holds: Int32Array): Int32Array {
  const leftOut = new IntList();
  const { weak, shortcut } = EDGE;
  const edgeCount = firstEdge[nodeType.length];
  let nextHold = holds.length > 0 ? holds[0] : -1;
  for (let edge = 0, node = 0, passed = 0; edge < edgeCount; edge++) {
    const type = edgeType[edge];
    if (type === weak) target[edge] = ~target[edge];
    else if (type === shortcut ? edge >= firstEdge[ROOT + 1] : edge === nextHold) {
      if (edge === nextHold) nextHold = ++passed < holds.length ? holds[passed] : -1;
      while (firstEdge[node + 1] <= edge) node++;
      target[edge] = ~target[edge];
      leftOut.pushPair(node, edge);
    }
  }
  return leftOut.toColumn();
}

function pageRoots({ nodes, edges, strings }: Sections): number[] {
  const roots: number[] = [];
  for (let edge = 0; edge < nodes.firstEdge[ROOT + 1]; edge++) {
    const node = edges.target[edge];
    const isDocuments = nodes.type[node] === NODE.synthetic && strings.text(nodes.name[node]) === DOCUMENTS;
    if (edges.type[edge] === EDGE.shortcut || (edges.type[edge] === EDGE.element && isDocuments))
      roots.push(node);
  }
  return roots;
}

/** They are among the children of `(GC roots)`. */
function stringTables({ nodes, edges, strings }: Sections): number[] {
  const setsIn = (node: number): number[] =>
    [...edges.target.subarray(nodes.firstEdge[node], nodes.firstEdge[node + 1])].filter(
      (child) => nodes.type[child] === NODE.synthetic,
    );
  return [...new Set([...new Set(setsIn(ROOT))].flatMap(setsIn))].filter((node) =>
    STRING_TABLES.includes(strings.text(nodes.name[node])),
  );
}

/** A node that nothing holds brings along what it reaches. What is left is in closed cycles. */
function findUnreachable(links: Links, flags: Uint8Array): Int32Array {
  const { firstEdge, target } = links;
  const unreached = new IntList();
  for (let node = 0; node < flags.length; node++) {
    if ((flags[node] & REACHED) !== 0) continue;
    unreached.push(node);
    for (let edge = firstEdge[node]; edge < firstEdge[node + 1]; edge++)
      if (target[edge] >= 0 && target[edge] !== node) flags[target[edge]] |= HAS_HOLDER;
  }
  const isOrphan = (node: number): boolean => (flags[node] & HAS_HOLDER) === 0;
  spread(links, flags, unreached.toColumn().filter(isOrphan), REACHED, false);
  return unreached.toColumn().filter((node) => isOrphan(node) || (flags[node] & REACHED) === 0);
}

interface Order {
  links: Links;
  roots: number[];
  holds: Int32Array;
  tables: number[];
}

function findRetention({ links, roots, holds, tables }: Order): Retention {
  const { nodeType, firstEdge, edgeType, target } = links;
  const flags = new Uint8Array(nodeType.length);
  const leftOut = signByType(links, holds);
  // Most of a heap is both the page's and reached, so one walk serves for the two.
  spread(links, flags, roots, PAGE_OWNED | REACHED, false);
  const [exceptions, beyond] = [new IntList(), new IntList()];
  for (let at = 0; at < leftOut.length; at += 2) {
    // A path to a WeakMap's value goes through its key too, since it is the key that keeps it.
    if (edgeType[leftOut[at + 1]] === EDGE.shortcut) exceptions.push(leftOut[at + 1]);
    if ((flags[leftOut[at]] & PAGE_OWNED) !== 0) beyond.push(~target[leftOut[at + 1]]);
  }
  spread(links, flags, beyond.toColumn(), PAGE_OWNED, true);

  /** Leaves out the edges from a node without a mark to those with it. */
  const leaveOut = (node: number, mark: number): void => {
    if (node === ROOT || (flags[node] & mark) !== 0) return;
    for (let edge = firstEdge[node]; edge < firstEdge[node + 1]; edge++) {
      if (target[edge] < 0 || (flags[target[edge]] & mark) === 0) continue;
      target[edge] = ~target[edge];
      if (!tables.includes(node)) exceptions.push(edge);
    }
  };
  forEachNode(flags.length, (node) => leaveOut(node, PAGE_OWNED));
  spread(links, flags, [ROOT], REACHED, false);
  const unreachable = findUnreachable(links, flags);
  // A closed cycle is garbage, and takes nothing from the owners of what it points at.
  for (const node of unreachable) leaveOut(node, REACHED);
  // Dominators keep the rest of a string table's edges, as DevTools does. Paths take them only as a last resort.
  for (const table of tables)
    for (let edge = firstEdge[table]; edge < firstEdge[table + 1]; edge++)
      if (target[edge] >= 0) exceptions.push(edge);
  release(flags);
  return { exceptions: exceptions.toColumn().sort(), unreachable };
}

export const RETENTION_TASK: Task<Order, Retention> = { name: 'v8-retention', run: findRetention };

/** Makes the edges that dominators leave out negative. Their targets must not be read until it is done. */
export function signEdges(sections: Sections, workers: Workers): Promise<Retention> {
  const links = linksOf(sections.nodes, sections.edges);
  return workers.run(RETENTION_TASK, {
    links,
    roots: pageRoots(sections),
    holds: weakMapHolds(sections),
    tables: stringTables(sections),
  });
}
