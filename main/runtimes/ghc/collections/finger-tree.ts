// A Seq. Its middle is lazy, so one that was built by `|>` or `<|` nearly always has a thunk there.
import { type Collection, DAMAGED, type Entries } from '../../../models/collections.ts';
import { ROOT } from '../../../models/heap.ts';
import type { Link, Links } from './links.ts';

/** No tree is deeper, and one of shared nodes can be far longer than any walk. */
const MAX_DEPTH = 64;
const MAX_ELEMENTS = 250_000_000;
/** Adding to a full end moves this many of its items into the middle. */
const MOVED_ITEMS = 3;

const TREES = ['Seq.Deep', 'Seq.Single', 'Seq.EmptyT'];
const DIGITS = ['Seq.One', 'Seq.Two', 'Seq.Three', 'Seq.Four'];
const NODES = ['Seq.Node2', 'Seq.Node3'];

const UNORDERED =
  'Its middle is a thunk. What that holds is listed in its place, without indexes, since the order there is not known.';
const UNKNOWN_SIZE = 'Part of it is a thunk of unknown size, so the indexes after that are not known.';
const NOT_COMPUTED = '(part of a thunk)';

/** An item of `depth` 0 is an element, and a deeper one a node of items. `size` counts the elements of a middle. */
interface Part {
  role: 'tree' | 'digit' | 'item';
  link: Link;
  holder: Link;
  depth: number;
  size?: number;
  /** It is within a thunk, which does not show the order of what it holds. */
  isUnordered?: boolean;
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

const total = (links: Links, parts: Part[] | null): number | undefined =>
  parts?.reduce((sum, part) => sum + sizeOf(links, part), 0);

/** The node that the moved items are to become can be a thunk too. */
function pendingNode(links: Links, thunk: Link, depth: number): Part[] | null {
  const items = links.isUnevaluated(thunk) ? links.captured(thunk) : [];
  const isItem = (link: Link): boolean => depth === 1 || NODES.includes(links.known(links.settle(link)));
  if (items.length !== MOVED_ITEMS || !items.every(isItem)) return null;
  return items.map((link) => ({ role: 'item', link, holder: thunk, depth: depth - 1 }));
}

/** NaN where a thunk hides it. */
function sizeOf(links: Links, { role, link, depth }: Part): number {
  const value = links.settle(link);
  const known = links.known(value);
  if (role === 'item' && !NODES.includes(known))
    return depth <= 0 ? 1 : (total(links, pendingNode(links, value, depth)) ?? NaN);
  if (role === 'item' || known === 'Seq.Deep') return links.word(value, 0);
  if (!(role === 'tree' ? TREES : DIGITS).includes(known)) return NaN;
  return total(links, partsOf(links, value, 'item', depth)) ?? NaN;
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
  return total(links, parts) === size ? parts : null;
}

/** Null for what is neither a part nor a thunk that is known to become one. */
function opened(links: Links, part: Part): Part[] | null {
  const { role, depth } = part;
  const value = links.settle(part.link);
  const known = links.known(value);
  if (Math.abs(depth) > MAX_DEPTH) return null;
  if (role === 'tree' && known === 'Seq.Deep') {
    const [front, middle, back] = partsOf(links, value, 'digit', depth);
    const size = links.word(value, 0) - sizeOf(links, front) - sizeOf(links, back);
    return [front, { ...middle, role: 'tree', depth: depth + 1, size }, back];
  }
  if ({ tree: TREES, digit: DIGITS, item: NODES }[role].includes(known))
    return partsOf(links, value, 'item', role === 'item' ? depth - 1 : depth);
  if (!links.isUnevaluated(value)) return null;
  return role === 'tree' ? pendingParts(links, value, part) : pendingNode(links, value, depth);
}

const isPending = (links: Links, { link }: Part): boolean => links.isUnevaluated(links.settle(link));

function* elements(links: Links, root: Part): Entries {
  let note: string | undefined;
  const pending = [root];
  for (let part, count = 0; count < MAX_ELEMENTS && (part = pending.pop());) {
    // A subtree can be the root, and its items are nodes all the same.
    if (part.role === 'item' && part.depth <= 0 && !NODES.includes(links.known(links.settle(part.link)))) {
      count++;
      yield { ...links.entry(part.holder, null, part.link), isIndexUnknown: part.isUnordered || !!note };
      continue;
    }
    const parts = opened(links, part);
    const isUnordered = part.isUnordered || isPending(links, part);
    if (parts) pending.push(...parts.reverse().map((inner) => ({ ...inner, isUnordered })));
    else if (!isPending(links, part)) return DAMAGED;
    else if (!part.size) note = part.size === 0 ? note : UNKNOWN_SIZE;
    else
      for (const end = Math.min(MAX_ELEMENTS, count + part.size); count < end; count++)
        yield { key: null, value: NOT_COMPUTED, holder: ROOT, isIndexUnknown: part.isUnordered || !!note };
  }
  return note;
}

export function fingerTree(links: Links, link: Link, count: number | null): Collection {
  const root: Part = { role: 'tree', link, holder: link, depth: 0 };
  // The spine is short, so what it shows can be said before any page.
  let caveat: string | undefined;
  for (let tree: Part | undefined = root, steps = 0; tree && steps < 2 * MAX_DEPTH; steps++) {
    const parts: Part[] | null = opened(links, tree);
    const lazy = [tree, ...(parts ?? [])].filter((part) => part.depth > 0 && isPending(links, part));
    if (lazy.some((part) => opened(links, part))) caveat = UNORDERED;
    else if (lazy.some(({ size }) => !Number.isInteger(size))) caveat ??= UNKNOWN_SIZE;
    tree = parts?.find(({ role }) => role === 'tree');
  }
  return { kind: 'list', count, caveat, entries: () => elements(links, root) };
}
