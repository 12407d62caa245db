import { IntList } from '../../models/columns.ts';
import { EDGE, NODE } from './header.ts';
import type { Sections } from './sections.ts';

const UNKNOWN = 0;
const ATTACHED = 1;
export const DETACHED = 2;

/** A native node that says nothing of itself takes the state of one that holds it, attached before detached. */
export function spreadDetachedness({ nodes, edges }: Sections): void {
  const { detachedness, firstEdge, type } = nodes;
  if (!detachedness.includes(DETACHED)) return;
  const pending = new IntList();
  for (const state of [ATTACHED, DETACHED]) {
    for (let node = detachedness.indexOf(state); node >= 0; node = detachedness.indexOf(state, node + 1))
      if (type[node] === NODE.native) pending.push(node);
    while (pending.length > 0) {
      const node = pending.values[--pending.length];
      for (let edge = firstEdge[node]; edge < firstEdge[node + 1]; edge++) {
        const next = edges.target[edge];
        if (edges.type[edge] === EDGE.hidden || edges.type[edge] === EDGE.weak) continue;
        if (type[next] !== NODE.native || detachedness[next] !== UNKNOWN) continue;
        detachedness[next] = state;
        pending.push(next);
      }
    }
  }
}
