// The entries below a function: its blocks, variables, inlined calls and call sites.
import { lazy } from '../../../shared/util/lazy.ts';
import { type Attributes, TAG } from './abbreviations.ts';
import { readEntryName } from './entry-names.ts';
import { FORM } from './forms.ts';
import { readRanges } from './ranges.ts';
import type { EntryReference } from './unit.ts';

export interface Entry extends EntryReference {
  tag: number;
  attributes: Attributes;
  children: Entry[];
}

const WANTED = new Set<number>([
  TAG.subprogram, TAG.inlinedSubroutine, TAG.lexicalBlock, TAG.formalParameter, TAG.variable, TAG.gnuParameterPack,
  TAG.callSite, TAG.callSiteParameter, TAG.gnuCallSite, TAG.gnuCallSiteParameter,
]); // prettier-ignore
/** Only a damaged function nests its blocks deeper. */
const MAX_DEPTH = 1000;

export function readEntries({ unit, offset: first }: EntryReference): Entry | null {
  // What lies below an entry that is not wanted, such as a local class, has no parent here.
  const open: (Entry | undefined)[] = [];
  let root: Entry | null = null;
  unit.walk(first, {
    wants: ({ tag }) => WANTED.has(tag),
    enter(offset, depth, { tag, hasChildren }, attributes) {
      const entry = { unit, offset, tag, attributes, children: [] };
      if (depth === 0) root = entry;
      else if (tag !== TAG.subprogram) open[depth - 1]?.children.push(entry);
      if (hasChildren && depth < MAX_DEPTH) open[depth] = entry;
    },
    leave: (_offset, depth) => (open[depth] = undefined),
  });
  return root;
}

export function* below({ children }: Entry): Generator<Entry> {
  const pending = [...children];
  for (let entry; (entry = pending.pop());) {
    yield entry;
    for (const child of entry.children) pending.push(child);
  }
}

export const isCallSite = ({ tag }: Entry): boolean => tag === TAG.callSite || tag === TAG.gnuCallSite;

export const isTailCall = ({ attributes: { callTailCall } }: Entry): boolean =>
  callTailCall !== undefined && (callTailCall.form === FORM.flagPresent || callTailCall.raw !== 0);

export const hasCode = ({ lowPc, ranges }: Attributes): boolean =>
  lowPc !== undefined || ranges !== undefined;

/** Where a function is entered: the start of its first range. */
export function entryAddress({ unit }: EntryReference, attributes: Attributes): number | null {
  let first: number | null = null;
  readRanges(unit, attributes, (start) => (first ??= start));
  return first;
}

function holds({ unit, attributes }: Entry, address: number): boolean {
  let isInside = false;
  readRanges(unit, attributes, (start, end) => (isInside ||= address >= start && address < end));
  return isInside;
}

const isVariable = ({ tag }: Entry): boolean => tag === TAG.formalParameter || tag === TAG.variable;

const flattened = ({ children }: Entry): Entry[] =>
  children.flatMap((child) => (child.tag === TAG.gnuParameterPack ? child.children : child));

const blocksBelow = ({ children }: Entry): Entry[] =>
  children.filter(({ tag }) => tag === TAG.lexicalBlock).flatMap((block) => [block, ...blocksBelow(block)]);

/**
 * An inlined or cloned function leaves out the variables that it has no use for, and can reorder the others.
 * The function that it was made from has them all.
 */
function declaredIn(scope: Entry, entriesOf: (entry: EntryReference) => Entry | null): Entry[] {
  const own = flattened(scope).filter(isVariable);
  const origin = scope.unit.referenced(scope.attributes.abstractOrigin);
  const abstract = origin && entriesOf(origin);
  if (!abstract) return own;
  // By name, since link-time optimisation can put further copies of the entries in between.
  const nameOf = (entry: Entry): string | null => readEntryName(entry).name;
  const byName = Map.groupBy(own, nameOf);
  // A compiler may move a variable to an inner block.
  const inner = lazy(() => new Set(blocksBelow(scope).flatMap(flattened).filter(isVariable).map(nameOf)));
  const ordered = flattened(abstract)
    .filter(isVariable)
    .map((declared) => ({ declared, name: nameOf(declared) }))
    .flatMap(({ declared, name }) => byName.get(name) ?? (inner().has(name) ? [] : declared));
  return [...new Set([...ordered, ...own])];
}

/** The arguments and locals of a function or an inlined call that are in scope at an address, outermost first. */
export function variablesAt(
  scope: Entry,
  address: number,
  entriesOf: (entry: EntryReference) => Entry | null,
): Entry[] {
  const blocks = scope.children.filter(
    (child) => child.tag === TAG.lexicalBlock && (!hasCode(child.attributes) || holds(child, address)),
  );
  return [
    ...declaredIn(scope, entriesOf),
    ...blocks.flatMap((block) => variablesAt(block, address, entriesOf)),
  ];
}
