// A retained tree in which groups with the same names along their paths are one node.
import type { Named } from '../../../shared/contract.ts';
import type { SourceLocation } from '../../../shared/source/location.ts';
import { poolLabel } from '../../../shared/text/threads.ts';

/** A group of a heap's retained tree. Parents come first, and group 0 is the root. */
export interface HeldGroup {
  parent: number;
  name: Named;
  count: number;
  self: number;
  total: number;
  /** A collection that the program changes in place, as it does a variable. */
  isInPlace: boolean;
  /** How many of its objects are from that source line. */
  countAt(location: SourceLocation): number;
}

export const ABSENT = -1;
/** More objects of one kind in one place are a container's entries, not a few of the program's fixtures. */
export const MAX_FIXTURES = 8;

/** What a group is, in terms that last from one dump to the next. Which place built most of a type may not. */
export function lastingKey({ name, category, module, location }: Named): string {
  // Threads come and go, and those that differ only in a number do one job.
  if (category === 'thread') return poolLabel(name);
  return category === 'thunk' || category === 'function' ? `${name}\0${module}\0${location?.span}` : name;
}

export const isAtLine = ({ location }: Pick<Named, 'location'>, { file, line }: SourceLocation): boolean =>
  location?.file === file && location.line === line;

/**
 * A dump can catch a variable between an update and its evaluation, with a thunk or two and a pair before its data.
 * Those count as frames do: they only add their bytes to the node above.
 */
export function withoutPendingUpdates(groups: HeldGroup[]): HeldGroup[] {
  const isPending: boolean[] = [];
  return groups.map((group, at) => {
    const { parent, name, count, self, total } = group;
    const isStep = name.category === 'thunk' || (isPending[parent] && name.name.startsWith('tuple'));
    const isInVariable = at > 0 && (groups[parent].name.category === 'mutable' || isPending[parent]);
    isPending[at] = isStep && isInVariable && count <= 2 && self < total;
    return isPending[at] ? { ...group, name: { ...name, category: 'frame' } } : group;
  });
}

export class NameTree {
  readonly parent = [ABSENT];
  readonly key = [''];
  readonly name: Named[];
  readonly children = [new Map<string, number>()];
  /** By group of the heap that it was made from. */
  readonly nodeOf: Int32Array;
  readonly total: number[];
  readonly count = [0];
  private readonly self: number[] = [0];
  private readonly contents: (Map<string, number> | undefined)[] = [];

  constructor(groups: HeldGroup[]) {
    this.name = [groups[0].name];
    this.nodeOf = new Int32Array(groups.length);
    groups.forEach(({ parent, name, count, self }, group) => {
      const above = group === 0 ? 0 : this.nodeOf[parent];
      // A thread moves on between two dumps, so the frame that holds some data is seldom the same one.
      const node = group === 0 || name.category === 'frame' ? above : this.child(above, name);
      this.self[(this.nodeOf[group] = node)] += self;
      if (name.category !== 'frame') this.count[node] += count;
    });
    this.total = this.self.slice();
    for (let node = this.total.length - 1; node > 0; node--)
      this.total[this.parent[node]] += this.total[node];
  }

  /** Adds it if there is none. */
  child(parent: number, name: Named): number {
    const key = lastingKey(name);
    const known = this.children[parent].get(key);
    if (known !== undefined) {
      const other = this.name[known];
      if (name.category === 'thread' && other.name !== name.name && other.name !== key)
        this.name[known] = { ...other, name: key, fullName: key };
      return known;
    }
    this.children[parent].set(key, this.parent.length);
    this.children.push(new Map());
    this.key.push(key);
    this.name.push(name);
    this.self.push(0);
    this.count.push(0);
    return this.parent.push(parent) - 1;
  }

  /** A node and all below it, parents first. */
  subtree(top: number): number[] {
    const nodes = [top];
    for (const node of nodes) for (const child of this.children[node].values()) nodes.push(child);
    return nodes;
  }

  /** The bytes of a subtree, by key. */
  content(top: number): Map<string, number> {
    let content = this.contents[top];
    if (!content) {
      content = this.contents[top] = new Map<string, number>();
      for (const node of this.subtree(top))
        content.set(this.key[node], (content.get(this.key[node]) ?? 0) + this.self[node]);
    }
    return content;
  }
}
