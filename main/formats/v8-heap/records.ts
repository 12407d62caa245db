// The nodes and edges of a snapshot, as columns.
import { withinLimit } from '../../../shared/input/limits.ts';
import { newSharedBytes, newSharedColumn } from '../../models/columns.ts';
import type { HeapSize } from '../../models/snapshot.ts';
import { type Header, isNumbered } from './header.ts';
import { damaged, type Scanner, type TakeRecords } from '../../io/json-scanner.ts';

const MAX_INT = 2 ** 31 - 1;

/** A number and its comma take two bytes at least, so the file's size bounds what a header can claim. */
function capacityFor(declared: number | null, width: number, fileSize: number): number {
  return Math.min(declared ?? Infinity, Math.ceil(fileSize / (2 * width)));
}

/** What the header promises, as far as the file has room for it. */
export function declaredSize(header: Header, fileSize: number): HeapSize {
  const count = (declared: number | null, kind: 'node' | 'edge'): number =>
    capacityFor(declared ?? 0, header.fields(kind).length, fileSize);
  return {
    objects: withinLimit(count(header.nodeCount, 'node'), 'objects'),
    references: withinLimit(count(header.edgeCount, 'edge'), 'references'),
  };
}

/**
 * For a pass over each node's edges. Were the two loops in one function, a node with very many edges would
 * get only the inner one compiled, and leaving that code again for each later node can take seconds.
 */
export function forEachNode(count: number, visit: (node: number) => void): void {
  for (let node = 0; node < count; node++) visit(node);
}

export class Nodes {
  count = 0;
  readonly width: number;
  readonly typeNames: string[];
  readonly type: Uint8Array;
  /** Indexes into the strings. */
  readonly name: Int32Array;
  readonly id: Float64Array;
  readonly size: Float64Array<ArrayBuffer>;
  readonly firstEdge: Int32Array;
  /** 1 for a DOM node that is attached, 2 for one that is detached. */
  readonly detachedness: Uint8Array;
  /** The node of the allocation tree that made it. Empty without allocation stacks. */
  readonly allocation: Int32Array;
  readonly take: TakeRecords;

  constructor(header: Header, fileSize: number) {
    const [typeAt, nameAt, idAt, sizeAt, edgesAt] = header.offsets(
      'node',
      'type',
      'name',
      'id',
      'self_size',
      'edge_count',
    );
    const fields = header.fields('node');
    const detachedAt = fields.indexOf('detachedness');
    const allocationAt = header.hasAllocationStacks ? fields.indexOf('trace_node_id') : -1;
    const { ours, names } = header.types('node');
    const width = (this.width = fields.length);
    const capacity = withinLimit(capacityFor(header.nodeCount, width, fileSize), 'objects');
    this.typeNames = names;
    const type = (this.type = newSharedBytes(capacity));
    const name = (this.name = new Int32Array(capacity));
    const id = (this.id = new Float64Array(capacity));
    const size = (this.size = new Float64Array(capacity));
    const firstEdge = (this.firstEdge = newSharedColumn(capacity + 1));
    const detachedness = (this.detachedness = new Uint8Array(capacity));
    const allocation = (this.allocation = new Int32Array(allocationAt < 0 ? 0 : capacity));

    this.take = (values, count) => {
      let node = this.count;
      if (node + count / width > capacity) throw damaged('it has more nodes than its header says');
      this.count += count / width;
      for (let at = 0; at < count; at += width, node++) {
        const edgesEnd = firstEdge[node] + values[at + edgesAt];
        const largest = Math.max(values[at + idAt], values[at + sizeAt]);
        if (
          values[at + typeAt] >= ours.length ||
          values[at + nameAt] > MAX_INT ||
          edgesEnd > MAX_INT ||
          largest > 2 ** 52
        )
          throw damaged(`node ${node} has a value that cannot be`);
        type[node] = ours[values[at + typeAt]];
        name[node] = values[at + nameAt];
        id[node] = values[at + idAt];
        size[node] = values[at + sizeAt];
        firstEdge[node + 1] = edgesEnd;
        if (detachedAt >= 0 && values[at + detachedAt] !== 0) detachedness[node] = values[at + detachedAt];
        if (allocationAt >= 0) allocation[node] = values[at + allocationAt];
      }
    };
  }
}

/** Plain data, since a worker may fill it. */
export interface Edges {
  count: number;
  /** The highest node and string that any edge names. */
  lastTarget: number;
  lastName: number;
  type: Uint8Array;
  /** An index into the strings, or for a numbered edge its number, as an unsigned one. */
  name: Int32Array<ArrayBuffer>;
  /** These two have room for an edge from the root to every node. */
  target: Int32Array;
}

export function newEdges(header: Header, fileSize: number, nodes: Nodes): Edges {
  const capacity = capacityFor(header.edgeCount, header.fields('edge').length, fileSize);
  const room = withinLimit(capacity + nodes.type.length, 'references');
  const [type, name, target] = [newSharedBytes(capacity), new Int32Array(room), newSharedColumn(room)];
  return { count: 0, lastTarget: -1, lastName: -1, type, name, target };
}

export function readEdges(scanner: Scanner, header: Header, edges: Edges): void {
  const [typeAt, nameAt, targetAt] = header.offsets('edge', 'type', 'name_or_index', 'to_node');
  const { ours } = header.types('edge');
  const [width, nodeWidth] = [header.fields('edge').length, header.fields('node').length];
  const perValue = 1 / nodeWidth;
  scanner.records(width, (values, count) => {
    const { type, name, target } = edges;
    let { count: edge, lastTarget, lastName } = edges;
    if (edge + count / width > type.length) throw damaged('it has more edges than its header says');
    for (let at = 0; at < count; at += width, edge++) {
      const listed = values[at + typeAt];
      const index = values[at + nameAt];
      const place = values[at + targetAt];
      // Multiplying is several times faster than dividing.
      const node = (place * perValue + 0.5) | 0;
      if (listed >= ours.length || node < 0 || node * nodeWidth !== place)
        throw damaged(`edge ${edge} has a value that cannot be`);
      type[edge] = ours[listed | 0];
      name[edge] = index;
      target[edge] = node;
      if (node > lastTarget) lastTarget = node;
      if (index > lastName && !isNumbered(type[edge])) lastName = index;
    }
    Object.assign(edges, { count: edge, lastTarget, lastName });
  });
}

/** What passes over the whole graph need. It is all in shared memory. */
export interface Links {
  nodeType: Uint8Array;
  firstEdge: Int32Array;
  edgeType: Uint8Array;
  target: Int32Array;
}

export const linksOf = (nodes: Nodes, edges: Edges): Links => ({
  nodeType: nodes.type.subarray(0, nodes.count),
  firstEdge: nodes.firstEdge,
  edgeType: edges.type,
  target: edges.target,
});
