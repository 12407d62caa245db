// Where functions, and the classes of objects, are written.
import { IntList, newColumn } from '../../models/columns.ts';
import { PairIndex } from '../../models/interning.ts';
import type { FindOriginals, Originals } from '../../models/source-maps.ts';
import { memoize } from '../../models/memoize.ts';
import { locationIn, movedTo, type ScriptLocation } from '../common/profile/script-locations.ts';
import { EDGE, NODE } from './header.ts';
import type { Sections } from './sections.ts';
import { LOST } from './strings.ts';

export interface KeyedLocation extends ScriptLocation {
  /** The same in every snapshot of one process. */
  key: string;
  /** That of the function in its source, if a source map tells. */
  originalName: string | null;
}

/** Gives where a node's internal edge of one of these names leads. -1 stands for no node. */
export function edgeFollower(
  { nodes, edges, strings }: Sections,
  ...names: string[]
): (node: number) => number {
  const isWanted = strings.tester((text) => names.includes(text));
  return (node) => {
    for (let edge = nodes.firstEdge[node]; node >= 0 && edge < nodes.firstEdge[node + 1]; edge++)
      if (edges.type[edge] === EDGE.internal && isWanted(edges.name[edge])) return edges.target[edge];
    return -1;
  };
}

export class ScriptLocations {
  /** By node: the number of its position, or 0. */
  readonly ofNode: Int32Array;
  /** Its functions are in the order of their positions. */
  readonly originals: Originals | undefined;
  private readonly lines = new PairIndex();
  private readonly positions = new PairIndex();
  private readonly scripts = new Map<number, string>();
  private readonly startOf = memoize(Infinity, (script: number) =>
    locationIn(this.scripts.get(script) ?? '', 1, 1),
  );

  /** The edges must not be signed yet. */
  constructor(sections: Sections, findOriginals?: FindOriginals) {
    const { nodes, strings } = sections;
    const [toShared, toScript] = [
      edgeFollower(sections, 'shared'),
      edgeFollower(sections, 'script', 'script_or_debug_info'),
    ];
    this.ofNode = newColumn(nodes.count);
    /** By position: a function that is there, or -1. */
    const functions = new IntList();
    const rows = sections.locations.toColumn();
    for (let at = 0; at < rows.length; at += 4) {
      const node = rows[at];
      const script = rows[at + 1];
      if (node < 0 || node >= nodes.count) continue;
      const position = this.positions.intern(this.lines.intern(script, rows[at + 2]), rows[at + 3]);
      this.ofNode[node] = position + 1;
      if (position === functions.length) functions.push(-1);
      if (nodes.type[node] === NODE.closure) functions.values[position] = node;
      // Only a function leads to its script, and so to the name that goes with the script's number.
      if (nodes.type[node] !== NODE.closure || this.scripts.has(script)) continue;
      const found = toScript(toShared(node));
      const name = found < 0 ? null : strings.text(nodes.name[found]).replace(/^system \/ Script( \/ )?/, '');
      if (name !== null && name !== LOST && !name.startsWith('system / ')) this.scripts.set(script, name);
    }
    this.originals = findOriginals?.(
      Array.from(functions.toColumn(), (node, at) => ({
        name: node < 0 ? '' : strings.text(nodes.name[node]),
        location: this.inScript(at + 1).location,
      })),
    );
  }

  at(number: number): KeyedLocation | null {
    if (number === 0) return null;
    const [inScript, original] = [this.inScript(number), this.originals?.functions[number - 1]];
    if (!original) return inScript;
    return { ...inScript, module: original.module, location: original.location, originalName: original.name };
  }

  private inScript(number: number): KeyedLocation {
    const [line, column] = [
      this.positions.firsts.values[number - 1],
      this.positions.seconds.values[number - 1],
    ];
    const [script, row] = [this.lines.firsts.values[line], this.lines.seconds.values[line]];
    const { module, location, isBuiltIn } = this.startOf(script);
    const place = location && row >= 0 ? movedTo(location, row + 1, column + 1) : null;
    return { key: `${script}:${row}:${column}`, originalName: null, module, location: place, isBuiltIn };
  }
}
