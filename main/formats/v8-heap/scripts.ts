// Where functions, and the classes of objects, are written.
import { newColumn } from '../../models/columns.ts';
import { PairIndex } from '../../models/interning.ts';
import { locationIn, type ScriptLocation } from '../common/profile/script-locations.ts';
import { EDGE, NODE } from './header.ts';
import type { Sections } from './sections.ts';
import { LOST } from './strings.ts';

export interface KeyedLocation extends ScriptLocation {
  /** The same in every snapshot of one process. */
  key: string;
}

export class ScriptLocations {
  /** By node: the number of its position, or 0. */
  readonly ofNode: Int32Array;
  private readonly lines = new PairIndex();
  private readonly positions = new PairIndex();
  private readonly scripts = new Map<number, string>();

  /** The edges must not be signed yet. */
  constructor(sections: Sections) {
    const { nodes, edges, strings } = sections;
    const isShared = strings.tester((text) => text === 'shared');
    const isScript = strings.tester((text) => text === 'script' || text === 'script_or_debug_info');
    const follow = (node: number, isWanted: (name: number) => boolean): number => {
      for (let edge = nodes.firstEdge[node]; node >= 0 && edge < nodes.firstEdge[node + 1]; edge++)
        if (edges.type[edge] === EDGE.internal && isWanted(edges.name[edge])) return edges.target[edge];
      return -1;
    };
    this.ofNode = newColumn(nodes.count);
    const rows = sections.locations.toColumn();
    for (let at = 0; at < rows.length; at += 4) {
      const node = rows[at];
      const script = rows[at + 1];
      if (node < 0 || node >= nodes.count) continue;
      this.ofNode[node] = this.positions.intern(this.lines.intern(script, rows[at + 2]), rows[at + 3]) + 1;
      // Only a function leads to its script, and so to the name that goes with the script's number.
      if (nodes.type[node] !== NODE.closure || this.scripts.has(script)) continue;
      const found = follow(follow(node, isShared), isScript);
      const name = found < 0 ? null : strings.text(nodes.name[found]).replace(/^system \/ Script( \/ )?/, '');
      if (name !== null && name !== LOST && !name.startsWith('system / ')) this.scripts.set(script, name);
    }
  }

  at(number: number): KeyedLocation | null {
    if (number === 0) return null;
    const [line, column] = [
      this.positions.firsts.values[number - 1],
      this.positions.seconds.values[number - 1],
    ];
    const [script, row] = [this.lines.firsts.values[line], this.lines.seconds.values[line]];
    return {
      key: `${script}:${row}:${column}`,
      ...locationIn(this.scripts.get(script) ?? '', row + 1, column + 1),
    };
  }
}
