// As in Chrome DevTools, an object's shallow size includes the engine's storage that only it uses.
import { IntList, newColumn, release } from '../../models/columns.ts';
import { ROOT } from '../../models/heap.ts';
import { DETACHED } from './detached.ts';
import { EDGE, NODE } from './header.ts';
import { DOCUMENTS } from './retention.ts';
import type { Sections } from './sections.ts';

/** Otherwise an entry of `owner` is a node plus one. */
const UNOWNED = 0;
const SHARED = -1;

/** A snapshot made to show the engine's internals has none, and its sizes stay as they are. */
function hasUserRoot({ nodes, edges, strings }: Sections): boolean {
  return edges.target
    .subarray(0, nodes.firstEdge[ROOT + 1])
    .some((node) => nodes.type[node] !== NODE.synthetic || strings.text(nodes.name[node]) === DOCUMENTS);
}

function storageNodes({ nodes, strings }: Sections): Uint8Array {
  const { type, name, detachedness } = nodes;
  const isStringData = strings.tester((text) => text === 'system / ExternalStringData');
  const isStorage = new Uint8Array(nodes.count);
  for (let node = 0; node < nodes.count; node++) {
    if (
      type[node] === NODE.hidden ||
      type[node] === NODE.array ||
      (type[node] === NODE.native && detachedness[node] !== DETACHED && isStringData(name[node]))
    )
      isStorage[node] = 1;
  }
  return isStorage;
}

/** The edges must not be signed yet. */
export function moveSizesToOwners(sections: Sections): void {
  if (!hasUserRoot(sections)) return;
  const { firstEdge, size, count } = sections.nodes;
  const { target, type } = sections.edges;
  const isStorage = storageNodes(sections);
  const owner = newColumn(count);
  const pending = new IntList();
  const claimFrom = (node: number, claim: number): void => {
    for (let edge = firstEdge[node], end = firstEdge[node + 1]; edge < end; edge++) {
      const next = target[edge];
      if (isStorage[next] === 0 || type[edge] === EDGE.weak) continue;
      if (owner[next] === claim || owner[next] === SHARED) continue;
      owner[next] = owner[next] === UNOWNED ? claim : SHARED;
      pending.push(next);
    }
  };
  for (let node = 0; node < count; node++) {
    if (isStorage[node] === 0) claimFrom(node, node + 1);
    while (pending.length > 0) {
      const storage = pending.values[--pending.length];
      claimFrom(storage, owner[storage]);
    }
  }
  for (let node = 0; node < count; node++) {
    const to = owner[node] - 1;
    if (to <= ROOT || sections.nodes.type[to] === NODE.synthetic) continue;
    size[to] += size[node];
    size[node] = 0;
  }
  release(owner, isStorage);
}
