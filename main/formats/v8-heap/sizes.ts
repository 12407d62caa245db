// As in Chrome DevTools, an object's shallow size includes the engine's storage that only it uses.
import { type Column, IntList, newColumn, newSharedColumn, release } from '../../models/columns.ts';
import { ROOT } from '../../models/heap.ts';
import type { Task, Workers } from '../../parallel/workers.ts';
import { DETACHED } from './detached.ts';
import { EDGE, NODE } from './header.ts';
import { type Links, linksOf } from './records.ts';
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

function storageNodes({ nodes, strings }: Sections): Uint8Array<ArrayBuffer> {
  const { type, name, detachedness } = nodes;
  const { hidden, array, native } = NODE;
  const isStringData = strings.tester((text) => text === 'system / ExternalStringData');
  const isStorage = new Uint8Array(nodes.count);
  for (let node = 0; node < nodes.count; node++) {
    if (
      type[node] === hidden ||
      type[node] === array ||
      (type[node] === native && detachedness[node] !== DETACHED && isStringData(name[node]))
    )
      isStorage[node] = 1;
  }
  return isStorage;
}

function moveToOwners(links: Links, size: Float64Array, isStorage: Uint8Array): void {
  const { nodeType, firstEdge, edgeType: type, target } = links;
  const count = nodeType.length;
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
    if (to <= ROOT || nodeType[to] === NODE.synthetic) continue;
    size[to] += size[node];
    size[node] = 0;
  }
  release(owner, isStorage);
}

function narrowed(size: Float64Array): Column {
  const narrow = newSharedColumn(size.length);
  for (let node = 0; node < size.length; node++) {
    if (size[node] >= 2 ** 31) return size;
    narrow[node] = size[node];
  }
  release(size);
  return narrow;
}

interface Order {
  links: Links;
  size: Float64Array;
  /** Null if sizes stay as they are. */
  isStorage: Uint8Array | null;
  extraBytes: number;
}

export const SIZES_TASK: Task<Order, Column> = {
  name: 'v8-sizes',
  run({ links, size, isStorage, extraBytes }) {
    if (isStorage) moveToOwners(links, size, isStorage);
    size[ROOT] += extraBytes;
    return narrowed(size);
  },
};

/** Uses up `nodes.size`. The edges must not be signed until it is done. */
export function shallowSizes(sections: Sections, workers: Workers): Promise<Column> {
  const { header, nodes, edges, hasAllEdges } = sections;
  const size = nodes.size.subarray(0, nodes.count);
  const isStorage = hasAllEdges && hasUserRoot(sections) ? storageNodes(sections) : null;
  const order = { links: linksOf(nodes, edges), size, isStorage, extraBytes: header.extraBytes };
  return workers.run(SIZES_TASK, order, {
    transfer: [size.buffer, ...(isStorage ? [isStorage.buffer] : [])],
  });
}
