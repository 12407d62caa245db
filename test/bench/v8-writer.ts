// Writes V8 snapshots that are too large to hold as objects.
import { appendFileSync, writeFileSync } from 'node:fs';
import { snapshotOf } from '../fixtures/v8/writer.ts';

const BATCH = 10_000;
const WIDTH = 6;

export type Section = [count: number, item: (index: number) => string];

export const node = (index: number, type: number, name: number, size: number, edges: number) =>
  `${type},${name},${2 * index + 1},${size},${edges},0`;
export const edge = (type: number, name: number, to: number) => `${type},${name},${to * WIDTH}`;

export function writeSnapshot(file: string, sections: Record<'nodes' | 'edges' | 'strings', Section>) {
  const snapshot = {
    ...snapshotOf([]).snapshot,
    node_count: sections.nodes[0],
    edge_count: sections.edges[0],
  };
  writeFileSync(file, `{"snapshot":${JSON.stringify(snapshot)}`);
  for (const [name, [count, item]] of Object.entries(sections)) {
    for (let from = 0; from < count; from += BATCH) {
      const items = Array.from({ length: Math.min(BATCH, count - from) }, (_, index) => item(from + index));
      appendFileSync(file, `${from === 0 ? `,"${name}":[` : ','}${items.join(',\n')}`);
    }
    appendFileSync(file, ']');
  }
  appendFileSync(file, '}');
}
