import type { Column } from '../models/columns.ts';
import type { Site } from '../models/heap.ts';
import { Interner } from '../models/interning.ts';
import type { GroupSite, RetainedGroup } from '../models/results.ts';
import type { DominatorTree } from './dominators.ts';
import { TreeFolder } from './fold-tree.ts';

const MAX_GROUPS = 20_000;
/** A variable that holds this much of the heap is shown by itself, not merged with others of its type. */
const ALONE_SHARE = 0.05;
const SHARED = 1;

/** A dominator tree with its objects' figures, all by position. */
export interface SizedTree extends DominatorTree {
  site: Int32Array;
  size: Column;
  retained: Column;
}

export interface RetainedTree {
  groups: RetainedGroup[];
  groupSites: GroupSite[];
  /** By position: the group that an object is a member of, or 0. */
  groupAt: Int32Array;
}

function foldObjects(tree: SizedTree, sites: Site[], isRoot: Uint8Array, folder: TreeFolder): Int32Array {
  const { object, parent, site, retained } = tree;
  const large = Math.max(1, retained[0] * ALONE_SHARE);
  const isVariable = Uint8Array.from(sites, ({ category }) => Number(category === 'mutable'));
  const entryAt = tree.end;
  entryAt[0] = folder.enter(0, site[0]);
  for (let at = 1; at < object.length; at++) {
    let above = folder.entryGroup.values[entryAt[parent[at]]];
    if (parent[at] === 0) above = isRoot[object[at]] === 1 ? 0 : SHARED;
    const alone = retained[at] >= large && isVariable[site[at]] === 1;
    entryAt[at] = alone ? folder.enterAlone(above, site[at]) : folder.enter(above, site[at]);
  }
  return entryAt;
}

interface EntryTallies {
  counts: Int32Array;
  bytes: Float64Array;
  /** The position of the object that retains most. */
  largestAt: Int32Array;
}

function tallyEntries({ size, retained }: SizedTree, entryAt: Int32Array, entryCount: number): EntryTallies {
  const counts = new Int32Array(entryCount);
  const bytes = new Float64Array(entryCount);
  const largestAt = new Int32Array(entryCount);
  const largest = new Float64Array(entryCount).fill(-1);
  for (let at = 1; at < entryAt.length; at++) {
    const entry = entryAt[at];
    counts[entry]++;
    bytes[entry] += size[at];
    if (retained[at] > largest[entry]) {
      largest[entry] = retained[at];
      largestAt[entry] = at;
    }
  }
  return { counts, bytes, largestAt };
}

/** Keeps the heaviest groups. Returns them, and the new number of each old one: 0 if it was dropped. */
function prune(parent: Int32Array, self: Float64Array): { groups: RetainedGroup[]; kept: Int32Array } {
  const total = self.slice();
  for (let group = total.length - 1; group > 0; group--) total[parent[group]] += total[group];
  const tooLight = total.length > MAX_GROUPS ? total.toSorted()[total.length - MAX_GROUPS] : 0;
  const groups: RetainedGroup[] = [{ parent: -1, role: 'root', count: 0, self: self[0], total: total[0] }];
  const kept = new Int32Array(total.length);
  const restOf = new Map<number, RetainedGroup>();
  for (let group = 1; group < total.length; group++) {
    const above = kept[parent[group]];
    if (total[group] > tooLight) {
      const role = group === SHARED ? 'shared' : 'objects';
      kept[group] =
        groups.push({ parent: above, role, count: 0, self: self[group], total: total[group] }) - 1;
    } else if (total[group] > 0 && (above > 0 || parent[group] === 0)) {
      const rest = restOf.get(above) ?? { parent: above, role: 'rest', count: 0, self: 0, total: 0 };
      rest.total = rest.self += total[group];
      restOf.set(above, rest);
    }
  }
  return { groups: [...groups, ...restOf.values()], kept };
}

/** Who holds how many bytes. `isRoot` is 1 for the objects that the root points to. It uses up the tree's `end`. */
export function retainedTree(tree: SizedTree, sites: Site[], isRoot: Uint8Array): RetainedTree {
  const folder = new TreeFolder(sites);
  folder.addGroup(0);
  const entryAt = foldObjects(tree, sites, isRoot, folder);
  const entryGroup = folder.entryGroup.toColumn();
  const { counts, bytes, largestAt } = tallyEntries(tree, entryAt, entryGroup.length);
  const self = new Float64Array(folder.parent.length);
  entryGroup.forEach((group, entry) => (self[group] += bytes[entry]));
  const { groups, kept } = prune(folder.parent.toColumn(), self);

  const memberOf = entryGroup.map((group, entry) => (folder.isMember(entry) ? kept[group] : 0));
  const groupSites = new Interner<number, GroupSite>();
  memberOf.forEach((group, entry) => {
    if (group === 0 || counts[entry] === 0) return;
    const site = folder.siteOf(entry);
    const create = (): GroupSite => ({ group, site, count: 0, bytes: 0, example: 0, exampleRetained: -1 });
    const row = groupSites.values[groupSites.intern(group * sites.length + site, create)];
    groups[group].count += counts[entry];
    row.count += counts[entry];
    row.bytes += bytes[entry];
    if (tree.retained[largestAt[entry]] > row.exampleRetained) {
      row.example = tree.object[largestAt[entry]];
      row.exampleRetained = tree.retained[largestAt[entry]];
    }
  });
  for (let at = 0; at < entryAt.length; at++) entryAt[at] = memberOf[entryAt[at]];
  return { groups, groupSites: groupSites.values, groupAt: entryAt };
}
