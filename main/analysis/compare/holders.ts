// Charges every byte of several aligned heaps to its nearest holder and the first thing under that.
import type { Named } from '../../../shared/contract.ts';
import type { Aligned } from './align.ts';
import { ABSENT, MAX_FIXTURES } from './name-tree.ts';
import { marksOf, type Variable } from './namesakes.ts';

const HOLDERS: Named['category'][] = ['thread', 'global', 'mutable', 'root'];
/** A retained tree shows only large variables by themselves, so more groups than this have another cause. */
const MAX_NAMESAKES = 24;

/** Each by heap. */
export interface Amounts {
  bytes: number[];
  counts: number[];
}

export interface HolderRow extends Amounts {
  /** `TVar → Map.Bin`. Its `counts` are of the last type in that. */
  name: Named;
  /** Its holder is a thread, or several alike: it has their `own` bytes, or something that they have `held`. */
  ofThreads: 'own' | 'held' | null;
  /** An earlier heap had some of its data under another dominator, or some that has gone to another. */
  hasMoves: boolean;
  /** In the last heap: the largest group of the type that it names. */
  group: number | null;
  /** In the last heap: all its groups. */
  groups: number[];
  /** By node. `held` has what is below the node as well. */
  nodes: Map<number, Amounts & { held: number[] }>;
}

interface Charge {
  holder: number;
  first: number;
  inCollection: boolean;
  /** It is one of many alike, or under those, as the cells of a channel are. */
  inEntries: boolean;
}

function chargesOf({ parent, name, heaps }: Aligned): Charge[] {
  const [isInPlace, mostObjects] = [new Uint8Array(parent.length), new Float64Array(parent.length)];
  for (const { groups, nodeOf } of heaps)
    groups.forEach((group, at) => {
      if (group.isInPlace) isInPlace[nodeOf[at]] = 1;
      if (group.name.category !== 'frame')
        mostObjects[nodeOf[at]] = Math.max(mostObjects[nodeOf[at]], group.count);
    });
  const charges: Charge[] = [{ holder: 0, first: ABSENT, inCollection: false, inEntries: false }];
  for (let node = 1; node < parent.length; node++) {
    const [above, { category }] = [charges[parent[node]], name[node]];
    // The variables inside a container's entries are part of that container.
    const isEntry = above.inCollection || (above.inEntries && category === 'mutable');
    if (!isEntry && (HOLDERS.includes(category) || isInPlace[node]))
      charges.push({ holder: node, first: ABSENT, inCollection: isInPlace[node] === 1, inEntries: false });
    else {
      const isFirst = above.first === ABSENT && mostObjects[node] > 0 && category !== 'runtime';
      const inCollection = above.inCollection || category === 'collection';
      const inEntries = above.inEntries || mostObjects[node] > MAX_FIXTURES;
      charges.push({ holder: above.holder, first: isFirst ? node : above.first, inCollection, inEntries });
    }
  }
  return charges;
}

/** By heap and group: the key of the content that tells its variable from others on the same nodes. */
function marksByGroup({ key, name, heaps }: Aligned, charges: Charge[]): (string | null)[][] {
  const tops = new Map<number, Variable[]>();
  const variableOf = heaps.map(({ groups, nodeOf }, heap) => {
    const variables: (Variable | undefined)[] = [];
    groups.forEach(({ parent, self }, group) => {
      const node = nodeOf[group];
      const { holder, first } = charges[node];
      if (first === ABSENT || name[holder].category !== 'mutable') return;
      if (charges[nodeOf[parent]].first === first) variables[group] = variables[parent];
      else if (node === first) {
        const variable = (variables[group] = { heap, content: new Map() });
        if (!tops.get(first)?.push(variable)) tops.set(first, [variable]);
      }
      const content = variables[group]?.content;
      content?.set(key[node], { name: name[node], bytes: (content.get(key[node])?.bytes ?? 0) + self });
    });
    return variables;
  });
  const marks = new Map<Variable | undefined, string | null>();
  for (const variables of tops.values()) {
    if (variables.length > MAX_NAMESAKES * heaps.length) continue;
    const found = marksOf(variables);
    if (new Set(found).size > 1) variables.forEach((variable, at) => marks.set(variable, found[at]));
  }
  const byGroup = heaps.map(({ groups }, heap) =>
    groups.map((_, group) => marks.get(variableOf[heap][group]) ?? null),
  );
  // What has come from another dominator belongs to the variable that has it now.
  const ofNode = new Map(
    Array.from(heaps[heaps.length - 1].nodeOf, (node, group) => [node, byGroup[heaps.length - 1][group]]),
  );
  return heaps.map(({ nodeOf }, heap) =>
    byGroup[heap].map((mark, group) =>
      variableOf[heap][group] ? mark : (ofNode.get(nodeOf[group]) ?? null),
    ),
  );
}

function nameOf({ parent, name }: Aligned, { holder, first }: Charge): Named {
  const isOwned = name[holder].category === 'collection';
  const base = isOwned ? { ...name[parent[holder]], category: name[holder].category } : name[holder];
  const joined = (field: 'name' | 'fullName'): string => {
    const start = isOwned ? `${name[holder].name} in ${base.name}` : base[field];
    return first === ABSENT ? start : `${start} → ${name[first][field]}`;
  };
  const location = (first === ABSENT ? null : name[first].location) ?? base.location;
  const approximate = base.approximate || (first !== ABSENT && name[first].approximate);
  return { ...base, name: joined('name'), fullName: joined('fullName'), location, approximate };
}

interface Draft extends HolderRow {
  charge: Charge;
  mark: string | null;
}

/** Rows that would look alike also say what they hold and then, if that is not enough, what holds them. */
function tellApart(rows: Draft[], { parent, key, name }: Aligned): void {
  const content = ({ nodes, mark, charge }: Draft): string | null => {
    const held = (node: number): number => Math.max(...(nodes.get(node)?.held ?? []));
    const node = [...nodes.keys()]
      .filter((own) =>
        mark === null
          ? own > Math.max(charge.holder, charge.first) && name[own].category === 'data'
          : key[own] === mark,
      )
      .reduce((best, own) => (best === ABSENT || held(own) > held(best) ? own : best), ABSENT);
    return node === ABSENT ? null : ` with ${name[node].name}`;
  };
  const owner = ({ charge: { holder } }: Draft): string | null => {
    const above = name[holder].category === 'collection' ? parent[parent[holder]] : parent[holder];
    return above > 0 ? `, under ${name[above].name}` : null;
  };
  for (const detail of [content, owner])
    for (const alike of Map.groupBy(rows, (row) => row.name.name).values()) {
      const details = alike.length > 1 ? alike.map(detail) : [];
      if (new Set(details).size < 2) continue;
      alike.forEach((row, at) => {
        const more = details[at] ?? '';
        row.name = { ...row.name, name: row.name.name + more, fullName: row.name.fullName + more };
      });
    }
}

export function holderRows(aligned: Aligned): HolderRow[] {
  const { heaps, key, name } = aligned;
  const charges = chargesOf(aligned);
  const marks = marksByGroup(aligned, charges);
  const zeros = (): number[] => heaps.map(() => 0);
  const rows = new Map<string, Draft>();
  const rowOf = heaps.map((): Draft[] => []);
  heaps.forEach(({ groups, nodeOf }, heap) =>
    groups.forEach(({ parent, name: own, count, self, total }, group) => {
      const [node, mark] = [nodeOf[group], marks[heap][group]];
      const charge = charges[node];
      const named = charge.first === ABSENT ? charge.holder : charge.first;
      const id = `${named} ${mark}`;
      const row = rows.get(id) ?? {
        name: nameOf(aligned, charge),
        ofThreads:
          name[charge.holder].category !== 'thread' ? null : named === charge.holder ? 'own' : 'held',
        hasMoves: false,
        group: null,
        groups: [],
        nodes: new Map<number, Amounts & { held: number[] }>(),
        bytes: zeros(),
        counts: zeros(),
        charge,
        mark,
      };
      const part = row.nodes.get(node) ?? { bytes: zeros(), counts: zeros(), held: zeros() };
      rows.set(id, (rowOf[heap][group] = row));
      row.nodes.set(node, part);
      if (heap === heaps.length - 1) row.groups.push(group);
      row.bytes[heap] += self;
      part.bytes[heap] += self;
      // A frame only adds its bytes to the node above it.
      if (own.category === 'frame') return;
      if (node !== charge.holder && aligned.parent[node] !== nodeOf[parent]) {
        row.hasMoves = true;
        rowOf[heap][parent].hasMoves ||= rowOf[heap][parent].charge.first !== ABSENT;
      }
      part.held[heap] += total;
      // What takes no heap, such as a static object, is in no census either.
      const objects = self > 0 ? count : 0;
      part.counts[heap] += objects;
      if (key[node] === key[named]) row.counts[heap] += objects;
      const isShown = heap === heaps.length - 1 && node === named && count > 0;
      if (isShown && (row.group === null || total > groups[row.group].total)) row.group = group;
    }),
  );
  const found = [...rows.values()].filter(({ bytes }) => bytes.some((amount) => amount > 0));
  tellApart(found, aligned);
  return found;
}
