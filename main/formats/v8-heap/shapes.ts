// Names plain objects after their properties, `{id, name}`, as Chrome DevTools does.
import { IntList } from '../../models/columns.ts';
import { PairIndex } from '../../models/interning.ts';
import type { CodeNames } from './code-names.ts';
import { EDGE, NODE } from './header.ts';
import { forEachNode } from './records.ts';
import type { Sections } from './sections.ts';

const MAX_NAME_LENGTH = 120;
/** A shape is a name only if this many plain objects have it, and this share of them. */
const MIN_OBJECTS = 2;
const MIN_SHARE = 1 / 1000;

/** In a tree of lists of properties, the empty list. Any other is a pair of a shorter list and a property. */
const EMPTY = -1;
export const NO_SHAPE = -1;

const quotedIfOdd = (property: string): string =>
  !property.startsWith('<symbol ') && /[,'"{}]/.test(property) ? JSON.stringify(property) : property;

function propertiesOf(lists: PairIndex, list: number): number[] {
  const properties: number[] = [];
  for (let at = list; at !== EMPTY; at = lists.firsts.values[at]) properties.push(lists.seconds.values[at]);
  return properties.reverse();
}

/** Symbols can share a name, so a property may be there twice. Both lists are sorted. */
function hasAll(properties: Int32Array, wanted: Int32Array): boolean {
  let at = 0;
  return wanted.every((property) => {
    while (at < properties.length && properties[at] < property) at++;
    return properties[at++] === property;
  });
}

export class Shapes {
  /** Those with most properties first, and then the commonest. */
  readonly names: string[];
  /** The same without the properties that may be the user's data. */
  readonly codeNames: string[];
  private readonly sections: Sections;
  private readonly isObject: (name: number) => boolean;
  private readonly properties: Int32Array[];
  /** By string: 1 for a property of any shape. */
  private readonly matters: Uint8Array;
  private readonly seen = new PairIndex();
  private readonly bestOfSeen = new Map<number, number>();

  constructor(sections: Sections, codeNames: CodeNames) {
    const { strings } = (this.sections = sections);
    this.isObject = strings.tester((text) => text === 'Object');
    const shapes = this.commonShapes().sort((a, b) => b.length - a.length);
    const spelt = (shape: number[]): string[] => shape.map((name) => quotedIfOdd(strings.text(name)));
    this.names = shapes.map((shape) => `{${spelt(shape).join(', ')}}`);
    this.codeNames = shapes.map((shape) => {
      const known = spelt(shape.filter((name) => codeNames.has(name)));
      return `{${(known.length < shape.length ? [...known, '…'] : known).join(', ')}}`;
    });
    this.properties = shapes.map((shape) => Int32Array.from(shape).sort());
    this.matters = new Uint8Array(strings.count);
    for (const property of shapes.flat()) this.matters[property] = 1;
  }

  /** The first shape that a plain object has in full. */
  of(node: number): number {
    if (!this.isPlain(node)) return NO_SHAPE;
    const { nodes, edges } = this.sections;
    let list = EMPTY;
    for (let edge = nodes.firstEdge[node]; edge < nodes.firstEdge[node + 1]; edge++) {
      if (edges.type[edge] === EDGE.property && this.matters[edges.name[edge]] === 1)
        list = this.seen.intern(list, edges.name[edge]);
    }
    let best = this.bestOfSeen.get(list);
    if (best === undefined) {
      const own = Int32Array.from(propertiesOf(this.seen, list)).sort();
      best = this.properties.findIndex((wanted) => hasAll(own, wanted));
      if (this.bestOfSeen.size < 2 ** 20) this.bestOfSeen.set(list, best);
    }
    return best;
  }

  private isPlain(node: number): boolean {
    const { nodes } = this.sections;
    return nodes.type[node] === NODE.object && this.isObject(nodes.name[node]);
  }

  /** Commonest first, and then in the order that they were met. */
  private commonShapes(): number[][] {
    const { nodes, edges, strings } = this.sections;
    const isPrototype = strings.tester((text) => text === '__proto__');
    const lists = new PairIndex();
    // By list: how long its name is so far, or -1 if that would be too long; and how many objects have it.
    const [lengths, counts, met] = [new IntList(), new IntList(), new IntList()];
    let plainCount = 0;
    forEachNode(nodes.count, (node) => {
      if (!this.isPlain(node)) return;
      plainCount++;
      let list = EMPTY;
      for (let edge = nodes.firstEdge[node]; edge < nodes.firstEdge[node + 1]; edge++) {
        const name = edges.name[edge];
        if (edges.type[edge] !== EDGE.property || name >= strings.count || isPrototype(name)) continue;
        const longer = lists.intern(list, name);
        if (longer === lengths.length) {
          const length = quotedIfOdd(strings.text(name)).length + (list === EMPTY ? 1 : lengths.values[list]);
          lengths.push(list === EMPTY ? length : length > MAX_NAME_LENGTH ? -1 : length + ', '.length);
          counts.push(0);
        }
        if (lengths.values[longer] < 0) break;
        list = longer;
      }
      if (list !== EMPTY && counts.values[list]++ === 0) met.push(list);
    });
    const least = Math.max(MIN_OBJECTS, plainCount * MIN_SHARE);
    return [...met.toColumn().filter((list) => counts.values[list] >= least)]
      .sort((a, b) => counts.values[b] - counts.values[a])
      .map((list) => propertiesOf(lists, list));
  }
}
