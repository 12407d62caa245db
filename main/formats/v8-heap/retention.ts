// Which edges count for dominators, by Chrome DevTools' rules.
import { IntList, release } from '../../models/columns.ts';
import { ROOT, targetOf } from '../../models/heap.ts';
import { EDGE, NODE } from './header.ts';
import { forEachNode } from './records.ts';
import type { Sections } from './sections.ts';
import { weakMapPair } from './weak-maps.ts';

export const DOCUMENTS = '(Document DOM trees)';

/** The program itself reaches it, not only the engine or a debugger. */
const PAGE_OWNED = 1;
const REACHED = 2;
const HAS_HOLDER = 4;
/** Marked, but its edges are not followed yet. */
const DUE = 8;
/** When this share of all nodes is due, going through them in order is faster than leaping about. */
const SWEEP_SHARE = 1 / 256;

export interface Retention {
  /** The edges, in order, that dominators leave out and paths do not. */
  exceptions: Int32Array;
  /** The nodes, in order, that must hang from the root for everything to be reached. */
  unreachable: Int32Array;
}

/** Marks all that `seeds` reach, over edges that are not negative or, if `widely`, not weak. */
function spread(
  { nodes, edges }: Sections,
  flags: Uint8Array,
  seeds: Iterable<number>,
  marks: number,
  widely: boolean,
): void {
  const { firstEdge } = nodes;
  const { target, type } = edges;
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

/** Makes weak edges, cachedWalk and a WeakMap's own hold on its values negative. Returns the last two, with their nodes. */
function signByType({ nodes, edges, strings }: Sections): IntList {
  const { firstEdge, count } = nodes;
  const { type, name, target } = edges;
  const leftOut = new IntList();
  const signNode = (node: number): void => {
    const mayBeTable = nodes.type[node] === NODE.array;
    for (let edge = firstEdge[node], end = firstEdge[node + 1]; edge < end; edge++) {
      const kind = type[edge];
      const isLeftOut =
        kind === EDGE.shortcut
          ? node !== ROOT
          : mayBeTable &&
            kind === EDGE.internal &&
            weakMapPair(strings, name[edge])?.table === nodes.id[node];
      if (isLeftOut || kind === EDGE.weak) target[edge] = ~target[edge];
      if (isLeftOut) leftOut.pushPair(node, edge);
    }
  };
  forEachNode(count, signNode);
  return leftOut;
}

function pageRoots({ nodes, edges, strings }: Sections): number[] {
  const roots: number[] = [];
  for (let edge = 0; edge < nodes.firstEdge[ROOT + 1]; edge++) {
    const node = targetOf(edges.target[edge]);
    const isDocuments = nodes.type[node] === NODE.synthetic && strings.text(nodes.name[node]) === DOCUMENTS;
    if (edges.type[edge] === EDGE.shortcut || (edges.type[edge] === EDGE.element && isDocuments))
      roots.push(node);
  }
  return roots;
}

/** A node that nothing holds brings along what it reaches. What is left is in closed cycles. */
function findUnreachable(sections: Sections, flags: Uint8Array): Int32Array {
  const { nodes, edges } = sections;
  const unreached = new IntList();
  for (let node = 0; node < nodes.count; node++) {
    if ((flags[node] & REACHED) !== 0) continue;
    unreached.push(node);
    for (let edge = nodes.firstEdge[node]; edge < nodes.firstEdge[node + 1]; edge++)
      if (edges.target[edge] >= 0 && edges.target[edge] !== node) flags[edges.target[edge]] |= HAS_HOLDER;
  }
  const isOrphan = (node: number): boolean => (flags[node] & HAS_HOLDER) === 0;
  spread(sections, flags, unreached.toColumn().filter(isOrphan), REACHED, false);
  return unreached.toColumn().filter((node) => isOrphan(node) || (flags[node] & REACHED) === 0);
}

/** Makes the edges that dominators leave out negative. */
export function signEdges(sections: Sections): Retention {
  const { nodes, edges } = sections;
  const flags = new Uint8Array(nodes.count);
  const leftOut = signByType(sections).toColumn();
  // Most of a heap is both the page's and reached, so one walk serves for the two.
  spread(sections, flags, pageRoots(sections), PAGE_OWNED | REACHED, false);
  const [exceptions, beyond] = [new IntList(), new IntList()];
  for (let at = 0; at < leftOut.length; at += 2) {
    // A path to a WeakMap's value goes through its key too, since it is the key that keeps it.
    if (edges.type[leftOut[at + 1]] === EDGE.shortcut) exceptions.push(leftOut[at + 1]);
    if ((flags[leftOut[at]] & PAGE_OWNED) !== 0) beyond.push(~edges.target[leftOut[at + 1]]);
  }
  spread(sections, flags, beyond.toColumn(), PAGE_OWNED, true);

  /** Leaves out the edges from a node without a mark to those with it. */
  const leaveOut = (node: number, mark: number): void => {
    if (node === ROOT || (flags[node] & mark) !== 0) return;
    for (let edge = nodes.firstEdge[node]; edge < nodes.firstEdge[node + 1]; edge++) {
      if (edges.target[edge] < 0 || (flags[edges.target[edge]] & mark) === 0) continue;
      edges.target[edge] = ~edges.target[edge];
      exceptions.push(edge);
    }
  };
  forEachNode(nodes.count, (node) => leaveOut(node, PAGE_OWNED));
  spread(sections, flags, [ROOT], REACHED, false);
  const unreachable = findUnreachable(sections, flags);
  // A closed cycle is garbage, and takes nothing from the owners of what it points at.
  for (const node of unreachable) leaveOut(node, REACHED);
  release(flags);
  return { exceptions: exceptions.toColumn().sort(), unreachable };
}
