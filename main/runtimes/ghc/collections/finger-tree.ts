// A Seq. Its middle is lazy, so one that was built by `|>` or `<|` nearly always has a thunk there.
import { DAMAGED, type Entries } from '../../../models/collections.ts';
import type { Link, Links } from './links.ts';

/** No tree is deeper, and one of shared nodes can be far longer than any walk. */
const MAX_DEPTH = 64;
const MAX_ELEMENTS = 250_000_000;
/** Adding to a full end moves this many of its items into the middle. */
const MOVED_ITEMS = 3;

const TREES = ['Seq.Deep', 'Seq.Single', 'Seq.EmptyT'];
const DIGITS = ['Seq.One', 'Seq.Two', 'Seq.Three', 'Seq.Four'];
const NODES = ['Seq.Node2', 'Seq.Node3'];

const NOTES = {
  unordered:
    'Its middle is a thunk. What that thunk holds is listed in its place, but the order there is not known.',
  hidden: 'Part of it is a thunk, whose elements have not been computed yet. Those after it have moved up.',
};

/** An item of `depth` 0 is an element, and a deeper one a node of items. `size` counts the elements of a middle. */
interface Part {
  role: 'tree' | 'digit' | 'item';
  link: Link;
  holder: Link;
  depth: number;
  size?: number;
}

function partsOf(links: Links, holder: Link, role: Part['role'], depth: number): Part[] {
  const count = links.constructorOf(holder)?.info.pointers ?? 0;
  return Array.from({ length: count }, (_, index) => ({
    role,
    link: links.field(holder, index),
    holder,
    depth,
  }));
}

/** NaN where a thunk hides it. */
function sizeOf(links: Links, { role, link, depth }: Part): number {
  const value = links.settle(link);
  const known = links.known(value);
  if (role === 'item' && !NODES.includes(known)) return depth <= 0 ? 1 : NaN;
  if (role === 'item' || known === 'Seq.Deep') return links.word(value, 0);
  if (!(role === 'tree' ? TREES : DIGITS).includes(known)) return NaN;
  return partsOf(links, value, 'item', depth).reduce((sum, item) => sum + sizeOf(links, item), 0);
}

/**
 * The parts that a pending `|>`, `<|` or `viewl` will make the middle of: an evaluated tree with three items or
 * one end. Null unless they have exactly the elements that are missing. A pending `fmap` does not pass for that.
 */
function pendingParts(links: Links, thunk: Link, { depth, size }: Part): Part[] | null {
  const captured = links.captured(thunk).map((link) => ({ link, holder: thunk }));
  const among = (names: string[]): typeof captured =>
    captured.filter(({ link }) => names.includes(links.known(links.settle(link))));
  const [trees, digits] = [among(TREES), among(DIGITS)];
  const isEnd = captured.length === 2 && digits.length === 1;
  if (trees.length !== 1 || (!isEnd && captured.length !== MOVED_ITEMS + 1)) return null;
  const rest = captured.filter((one) => one !== trees[0]);
  const parts: Part[] = [
    { ...trees[0], role: 'tree', depth: depth + Number(isEnd) },
    ...rest.map((one): Part =>
      isEnd ? { ...one, role: 'digit', depth } : { ...one, role: 'item', depth: depth - 1 },
    ),
  ];
  const sizes = parts.map((part) => sizeOf(links, part));
  return sizes.reduce((sum, one) => sum + one) === size ? parts : null;
}

export function* fingerTree(links: Links, root: Link): Entries {
  const notes = new Set<string>();
  const pending: Part[] = [{ role: 'tree', link: root, holder: root, depth: 0 }];
  for (let part, count = 0; count < MAX_ELEMENTS && (part = pending.pop());) {
    const { role, depth } = part;
    const value = links.settle(part.link);
    const known = links.known(value);
    let parts: Part[] | null;
    // A subtree can be the root, and its items are nodes all the same.
    if (role === 'item' && depth <= 0 && !NODES.includes(known)) {
      count++;
      yield links.entry(part.holder, null, part.link);
      continue;
    }
    if (Math.abs(depth) > MAX_DEPTH) return DAMAGED;
    if (role === 'tree' && known === 'Seq.Deep') {
      const [front, middle, back] = partsOf(links, value, 'digit', depth);
      const size = links.word(value, 0) - sizeOf(links, front) - sizeOf(links, back);
      parts = [front, { ...middle, role: 'tree', depth: depth + 1, size }, back];
    } else if ({ tree: TREES, digit: DIGITS, item: NODES }[role].includes(known))
      parts = partsOf(links, value, 'item', role === 'item' ? depth - 1 : depth);
    else if (links.isUnevaluated(value)) {
      parts = role === 'tree' ? pendingParts(links, value, part) : null;
      notes.add(parts ? NOTES.unordered : NOTES.hidden);
    } else return DAMAGED;
    pending.push(...(parts ?? []).reverse());
  }
  return [...notes].join(' ') || undefined;
}
