// A retainer tree grows upwards from a set of objects: each level is everything that refers to the
// level before, split by kind. A row takes in the rest of a run of its kind, or of a cycle of a few kinds.
import { gathered, IntList, release } from '../models/columns.ts';
import { ROOT } from '../models/heap.ts';
import { referrerAt, referrerCount, type Referrers } from '../models/referrers.ts';
import { foldPath } from './fold-path.ts';
import { PLUMBING } from './fold-tree.ts';

export interface RetainerGraph {
  referrers: Referrers;
  /** As in `ShortestPaths`. */
  parent: Int32Array;
  distance: Int32Array;
  site: Int32Array;
  kindOfSite: Int32Array;
}

export interface ObjectSet {
  members: Int32Array;
  /** For each member, how many selected objects have their shortest path enter the set there. */
  weights: Int32Array;
}

export interface Holders extends ObjectSet {
  /** Unique within its level. */
  key: number;
  /** They all stand in an earlier level already. */
  isCycle: boolean;
  /** If it is a cycle of kinds, as a channel is: a member of each kind but that of `link.from`. */
  others: number[];
  /** A member, and the object of the level before, or plumbing, that it points to. */
  link: { from: number; to: number };
}

// What `marks` says of an object. Larger marks number the searches through plumbing.
const CURRENT = 1;
const EARLIER = 2;
const TAKEN = 3;

/** So much of a path is enough to see whether its kinds repeat. */
const MAX_STEPS_UP = 1000;

function mark(marks: Int32Array, members: Int32Array, value: number): void {
  for (let at = 0; at < members.length; at++) marks[members[at]] = value;
}

class Expansion {
  private readonly graph: RetainerGraph;
  private readonly marks: Int32Array;
  private readonly pending = new IntList();
  private search = TAKEN;

  constructor(graph: RetainerGraph, earlier: ObjectSet[], current: ObjectSet) {
    this.graph = graph;
    this.marks = new Int32Array(graph.site.length);
    for (const { members } of earlier) mark(this.marks, members, EARLIER);
    mark(this.marks, current.members, CURRENT);
  }

  holders(current: ObjectSet): Holders[] {
    const { marks, graph } = this;
    const arriving = this.arrivingWeights(current);
    const rows = new Map<number, { members: IntList; link: Holders['link'] }>();
    this.search++;
    const take = (from: number, to: number): void => {
      if (marks[from] === CURRENT || marks[from] === TAKEN) return;
      const key = this.kindOf(from) * 2 + Number(marks[from] === EARLIER);
      let row = rows.get(key);
      if (!row) rows.set(key, (row = { members: new IntList(), link: { from, to } }));
      if (graph.distance[from] < graph.distance[row.link.from]) row.link = { from, to };
      row.members.push(from);
      marks[from] = TAKEN;
    };
    for (let at = 0; at < current.members.length; at++) this.forEachHolder(current.members[at], take);
    const holders = [...rows].map(([key, { members, link }]): Holders => {
      const isCycle = key % 2 === 1;
      const others = isCycle ? [] : this.addRest(members, this.kindsAbove(members, arriving, key >> 1));
      return {
        key,
        isCycle,
        others,
        link,
        members: members.toColumn(),
        weights: gathered(arriving, members.toColumn()),
      };
    });
    release(arriving, marks);
    return holders;
  }

  private kindOf(object: number): number {
    return this.graph.kindOfSite[this.graph.site[object]];
  }

  /** Looks through plumbing, each piece once in a search. Whatever else points to a root is of no interest. */
  private forEachHolder(object: number, visit: (from: number, to: number) => void): void {
    const { referrers, parent, distance } = this.graph;
    const { marks, pending } = this;
    for (pending.push(object); pending.length > 0;) {
      const to = pending.values[--pending.length];
      if (parent[to] === ROOT) continue;
      for (let at = 0, count = referrerCount(referrers, to); at < count; at++) {
        const from = referrerAt(referrers, to, at);
        if (distance[from] === 0) continue;
        if (this.kindOf(from) !== PLUMBING) visit(from, to);
        else if (marks[from] !== this.search && marks[from] !== CURRENT) {
          marks[from] = this.search;
          pending.push(from);
        }
      }
    }
  }

  /** The row's kind, and any that take turns with it on the longest of the selection's paths through it. */
  private kindsAbove(members: IntList, arriving: Int32Array, kind: number): number[] {
    const { parent, distance } = this.graph;
    let farthest = ROOT;
    for (let at = 0; at < members.length; at++) {
      const member = members.values[at];
      if (arriving[member] > 0 && (farthest === ROOT || distance[member] > distance[farthest]))
        farthest = member;
    }
    const kinds: number[] = [];
    for (let step = farthest; step !== ROOT && kinds.length < MAX_STEPS_UP; step = parent[step])
      kinds.push(this.kindOf(step));
    const stretch = foldPath((index) => kinds[index], kinds.length).at(0);
    return stretch?.firsts.map((index) => kinds[index]) ?? [kind];
  }

  /** Extends a row with the rest of each run of these kinds. Gives a member of each kind after the first. */
  private addRest(members: IntList, kinds: number[]): number[] {
    const examples: (number | undefined)[] = [];
    const add = (from: number): void => {
      const at = this.marks[from] === 0 ? kinds.indexOf(this.kindOf(from)) : -1;
      if (at < 0) return;
      examples[at] ??= from;
      this.marks[from] = TAKEN;
      members.push(from);
    };
    this.search++;
    for (let next = 0; next < members.length; next++) this.forEachHolder(members.values[next], add);
    return examples.slice(1).filter((example) => example !== undefined);
  }

  /** Moves each member's weight along its shortest path to the first object outside the set. */
  private arrivingWeights({ members, weights }: ObjectSet): Int32Array {
    const { parent } = this.graph;
    const arriving = new Int32Array(parent.length);
    const exitPlusOne = new Int32Array(parent.length);
    const path = this.pending;
    for (let index = 0; index < members.length; index++) {
      if (weights[index] === 0) continue;
      let step = members[index];
      while (step !== ROOT && (this.marks[step] === CURRENT || this.kindOf(step) === PLUMBING)) {
        path.push(step);
        step = exitPlusOne[step] > 0 ? exitPlusOne[step] - 1 : parent[step];
      }
      while (path.length > 0) exitPlusOne[path.values[--path.length]] = step + 1;
      arriving[step] += weights[index];
    }
    release(exitPlusOne);
    return arriving;
  }
}

/** The next level above `current`. `earlier` are the sets on the way to it from the selection. */
export function holdersOf(graph: RetainerGraph, earlier: ObjectSet[], current: ObjectSet): Holders[] {
  return new Expansion(graph, earlier, current).holders(current);
}
