// The maps and sets of `containers` and `unordered-containers`. Their spines are strict.
import { CYCLIC, DAMAGED, type Entries } from '../../../models/collections.ts';
import { ROOT } from '../../../models/heap.ts';
import { type Link, type Links, Trail } from './links.ts';

const SIGN_BIT = 1n << 63n;

/** A Map or a Set, by ascending key. */
export function* balancedTree(links: Links, root: Link, type: 'Map' | 'Set'): Entries {
  const [bin, tip, left] = [`${type}.Bin`, `${type}.Tip`, type === 'Map' ? 2 : 1];
  const trail = new Trail();
  const above: Link[] = [];
  for (let node: Link | undefined = root; ; node = links.child(node, left + 1)) {
    for (; links.known(node) === bin; node = links.child(node, left)) {
      if (!trail.add(node)) return CYCLIC;
      above.push(node);
    }
    if (links.known(node) !== tip) return DAMAGED;
    if ((node = above.pop()) === undefined) return undefined;
    yield links.entry(node, type === 'Map' ? links.field(node, 0) : null, links.field(node, left - 1));
  }
}

/** An IntMap or an IntSet, by ascending key. */
export function* patriciaTree(links: Links, root: Link, type: 'IntMap' | 'IntSet'): Entries {
  const [bin, tip, nil] = [`${type}.Bin`, `${type}.Tip`, `${type}.Nil`];
  const keyOf = (leaf: Link): bigint => BigInt.asIntN(64, links.bits(leaf, 0));
  const trail = new Trail();
  const pending = [root];
  for (let next; (next = pending.pop()) !== undefined;) {
    const node = next;
    const { known, info } = links.constructorOf(node) ?? {};
    if (known === nil) continue;
    if (!info || (known !== bin && known !== tip)) return DAMAGED;
    if (!trail.add(node)) return CYCLIC;
    if (known === bin) {
      // Only the root can divide by the sign, and its negative keys are then on the right.
      const first = Number(node === root && links.bits(node, info.nonPointers - 1) === SIGN_BIT);
      pending.push(links.child(node, 1 - first), links.child(node, first));
    } else if (type === 'IntMap') {
      const value = links.item(links.field(node, 0));
      yield { key: () => String(keyOf(node)), value, holder: Math.max(node, ROOT) };
    } else {
      const [prefix, bitmap] = [keyOf(node), links.bits(node, 1)];
      for (let bit = 0n; bitmap >> bit > 0n; bit++)
        if ((bitmap >> bit) & 1n) yield { key: null, value: () => String(prefix + bit), holder: ROOT };
    }
  }
  return undefined;
}

/** A HashMap, in the order of `toList`. A HashSet is one whose values are `()`. */
export function* hashTree(links: Links, root: Link): Entries {
  const trail = new Trail();
  const pending = [root];
  for (let node; (node = pending.pop()) !== undefined;) {
    const { known, info } = links.constructorOf(node) ?? {};
    if (known === 'HashMap.Empty') continue;
    if (!trail.add(node)) return CYCLIC;
    // Some builds unpack the pair into its leaf.
    if (known === 'HashMap.L' || (known === 'HashMap.Leaf' && info?.pointers === 2))
      yield links.entry(node, links.field(node, 0), links.field(node, 1));
    else if (known === 'HashMap.Leaf') pending.push(links.child(node, 0));
    else if (known === 'HashMap.BitmapIndexed' || known === 'HashMap.Full' || known === 'HashMap.Collision')
      for (const child of [...links.elements(links.child(node, 0))].reverse())
        pending.push(links.settle(child));
    else return DAMAGED;
  }
  return undefined;
}
