import { formatCount } from '../../../../shared/text/format.ts';
import { WORD } from '../layout.ts';
import type { Constructor, ValueReader } from './reader.ts';

/** What one node adds to a container's size, and the nodes below it that must be counted too. */
type ReadNode = (reader: ValueReader, node: number) => { size: number; below?: number[] };

/** A HashMap's node has at most this many children. */
const MAX_BRANCHES = 64;

const empty: ReadNode = () => ({ size: 0 });
const single: ReadNode = () => ({ size: 1 });
const stated: ReadNode = (reader, node) => ({ size: reader.word(node, 0) });
const fork: ReadNode = (reader, node) => ({ size: 0, below: [reader.child(node, 0), reader.child(node, 1)] });
const bitSet: ReadNode = (reader, node) => ({
  size: reader.bits(reader.wordAddress(node, 1)).toString(2).replaceAll('0', '').length,
});
const collisions: ReadNode = (reader, node) => ({
  size: (reader.array(reader.child(node, 0))?.bytes ?? 0) / WORD,
});
const branches: ReadNode = (reader, node) => {
  const { closures } = reader;
  const { start = 0, bytes = 0 } = reader.array(reader.child(node, 0)) ?? {};
  const length = Math.min(bytes / WORD, MAX_BRANCHES);
  return {
    size: 0,
    below: Array.from({ length }, (_, index) => closures.settle(closures.pointerAt(start + index * WORD))),
  };
};
/** Inside a finger tree, the one item is a node of several elements. */
const singleItem: ReadNode = (reader, node) => {
  const item = reader.child(node, 0);
  return (reader.constructorAt(item)?.known.startsWith('Seq.Node') ? stated : single)(reader, item);
};

const NODES = new Map<string, ReadNode>(
  Object.entries({
    'Map.Bin': stated,
    'Map.Tip': empty,
    'Set.Bin': stated,
    'Set.Tip': empty,
    'IntMap.Bin': fork,
    'IntMap.Tip': single,
    'IntMap.Nil': empty,
    'IntSet.Bin': fork,
    'IntSet.Tip': bitSet,
    'IntSet.Nil': empty,
    'HashMap.BitmapIndexed': branches,
    'HashMap.Full': branches,
    'HashMap.Collision': collisions,
    'HashMap.Leaf': single,
    'HashMap.Empty': empty,
    'Seq.Deep': stated,
    'Seq.Single': singleItem,
    'Seq.EmptyT': empty,
    Array: stated,
    STArray: stated,
    UArray: stated,
    STUArray: stated,
  }),
);

const VECTOR = /:Data\.(Vector\.(Primitive\.)?(Mutable\.MVector|Vector)|Aeson\.Types\.Internal\.Array)$/;

/** It has an array, an offset and a length. */
export const isVector = ({ fullName, info }: Constructor): boolean =>
  VECTOR.test(fullName) && info.pointers === 1 && info.nonPointers === 2;

/** `Map of 300`, from at most `limit` nodes. Null for what is no container. */
export function showContainer(
  reader: ValueReader,
  root: number,
  limit: number,
): { text: string; steps: number } | null {
  const nameOf = (node: number): string => reader.constructorAt(node)?.known ?? '';
  const own = reader.constructorAt(root);
  if (own && isVector(own))
    return { text: `${own.shortName} of ${formatCount(reader.word(root, 1))}`, steps: 0 };
  if (!NODES.has(nameOf(root))) return null;
  const pending = [root];
  let [total, steps, isWhole] = [0, 0, true];
  for (let node; steps < limit && (node = pending.pop()) !== undefined; steps++) {
    const read = NODES.get(nameOf(node))?.(reader, node);
    isWhole &&= read !== undefined;
    total += read?.size ?? 0;
    pending.push(...(read?.below ?? []));
  }
  const bound = isWhole && pending.length === 0 ? '' : 'at least ';
  return { text: `${nameOf(root).split('.')[0]} of ${bound}${formatCount(total)}`, steps };
}
