// Tells which collection a closure is, by its constructor.
import type { Collection, Entries } from '../../../models/collections.ts';
import { CHANNEL_CELLS } from '../constructor-names.ts';
import { isVector } from '../values/containers.ts';
import { characterIn } from '../values/lists.ts';
import { arrayCollection } from './arrays.ts';
import { channel, channelCells, list, twoListQueue } from './chains.ts';
import { fingerTree } from './finger-tree.ts';
import type { Link, Links } from './links.ts';
import { balancedTree, hashTree, patriciaTree } from './maps.ts';

/** Such as a box of an IORef of a TVar. */
const MAX_WRAPPERS = 4;

const QUEUE = /:Control\.Concurrent\.(?:STM\.)?(Chan|TChan|TQueue|TBQueue)\.\1$/;

function ofValue(links: Links, value: Link): Collection | null {
  const constructor = links.constructorOf(value);
  if (!constructor) return arrayCollection(links, value);
  const { known, fullName, info } = constructor;
  const walked = (
    kind: Collection['kind'],
    entries: () => Entries,
    count: number | null = null,
  ): Collection => ({
    kind,
    count,
    entries,
  });
  const [type, name] = known.split('.');
  const stated = (): number => links.word(value, 0);
  if (known === 'Map.Bin') return walked('map', () => balancedTree(links, value, 'Map'), stated());
  if (known === 'Set.Bin') return walked('set', () => balancedTree(links, value, 'Set'), stated());
  if ((type === 'IntMap' || type === 'IntSet') && (name === 'Bin' || name === 'Tip'))
    return walked(type === 'IntMap' ? 'map' : 'set', () => patriciaTree(links, value, type));
  if (/^HashMap\.(BitmapIndexed|Full|Collision|Leaf)$/.test(known))
    return walked('map', () => hashTree(links, value));
  if (known === 'Seq.Deep' || known === 'Seq.Single')
    return fingerTree(links, value, name === 'Deep' ? stated() : null);
  if (/^(Map\.Tip|IntMap\.Nil|HashMap\.Empty)$/.test(known)) return walked('map', nothing, 0);
  if (/^(Set\.Tip|IntSet\.Nil)$/.test(known)) return walked('set', nothing, 0);
  if (known === '[]' || known === 'Seq.EmptyT') return walked('list', nothing, 0);
  if (known === 'list')
    return characterIn(links.reader, links.address(value)) === null
      ? walked('list', () => list(links, value))
      : null;
  if (CHANNEL_CELLS.includes(known)) return walked('list', () => channelCells(links, value));

  const queue = QUEUE.exec(fullName)?.[1];
  if (queue?.endsWith('Chan')) return walked('list', () => channel(links, value));
  if (queue === 'TQueue') return walked('list', () => twoListQueue(links, value, 0, 1));
  // Each list follows a count. One release of stm kept an array instead.
  if (queue && info.pointers === 5) return walked('list', () => twoListQueue(links, value, 1, 3));

  const array = (): Link => links.child(value, info.pointers - 1);
  if (isVector(constructor))
    return arrayCollection(links, array(), links.word(value, 0), links.word(value, 1));
  if (/^(ST)?U?Array$/.test(known)) return arrayCollection(links, array(), 0, stated());
  return null;
}

function* nothing(): Entries {
  yield* [];
  return undefined;
}

/** A variable's value, or the one field of a constructor such as `Just` or aeson's `Object`. */
function inside(links: Links, link: Link): Link | null {
  const info = links.constructorOf(link)?.info;
  return info?.pointers === 1 && info.nonPointers === 0 ? links.child(link, 0) : links.inVariable(link);
}

/** People point at a collection by what holds it, so this looks inside variables and wrappers. */
export function ghcCollection(links: Links, object: Link): Collection | null {
  let value: Link | null = links.settle(object);
  for (let depth = 0; value !== null && depth <= MAX_WRAPPERS; depth++, value = inside(links, value)) {
    const collection = ofValue(links, value);
    if (collection) return collection;
  }
  return null;
}
