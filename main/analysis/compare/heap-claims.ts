// What stands out between heaps of one program, earliest first. Growth counts only if every step has it.
import type { ChangeClaim, HolderClaim, Named, ThreadsClaim } from '../../../shared/contract.ts';
import type { SourceLocation } from '../../../shared/source/location.ts';
import { changeOf, growsThroughout } from '../../../shared/text/change-claims.ts';
import { code } from '../../../shared/text/names.ts';
import type { Aligned } from './align.ts';
import type { Amounts, HolderRow } from './holders.ts';

const MAX_CLAIMS = 5;
/** Less is what one connection's buffers take. */
const MIN_BYTES = 100_000;
const MIN_SHARE_OF_HEAP = 0.02;
const MIN_THREADS = 10;
/** Of the earlier number. */
const MIN_SHARE_OF_THREADS = 0.2;

const PLAIN_CONTENT: Named['category'][] = ['data', 'thunk', 'function', 'bytes'];

export interface NamedAmounts extends Amounts {
  name: Named;
}

export interface ThreadPlace {
  noun: string;
  place: Named | null;
  counts: number[];
  /** By label, with its numbers masked: how many of them have it. */
  pools: Map<string, number[]>;
}

/** How the findings on one heap speak of a row, and the key of its entries. */
export interface RowWords {
  words: HolderClaim['words'];
  /** Next to nothing else keeps the data alive in the last heap. */
  isSole: boolean;
  entry: string;
}

/** The label that most of the added threads have. */
function poolOf({ counts, pools }: ThreadPlace): ThreadsClaim['pool'] {
  const found = [...pools].find(([, own]) => changeOf(own) * 2 > changeOf(counts));
  return found ? { label: found[0], counts: found[1] } : null;
}

/** `places` has every thread, under its innermost frame that says something of the program. */
export function threadClaims(places: ThreadPlace[]): ThreadsClaim[] {
  const added = places.reduce((sum, { counts }) => sum + changeOf(counts), 0);
  return (
    places
      .filter(({ counts }) => growsThroughout(counts))
      .filter(({ counts }) => changeOf(counts) >= Math.max(MIN_THREADS, counts[0] * MIN_SHARE_OF_THREADS))
      // Otherwise the same threads have only moved on.
      .filter(({ counts }) => added * 2 >= changeOf(counts))
      .sort((a, b) => changeOf(b.counts) - changeOf(a.counts))
      .slice(0, MAX_CLAIMS)
      .map((own) => ({
        kind: 'threads',
        noun: own.noun,
        place: own.place,
        counts: own.counts,
        pool: poolOf(own),
        held: null,
      }))
  );
}

/** By key: the change in bytes, or in objects. */
function changesOf(
  rows: HolderRow[],
  { key }: Aligned,
  of: 'bytes' | 'counts' = 'bytes',
): Map<string, number> {
  const changes = new Map<string, number>();
  for (const { nodes } of rows)
    for (const [node, amounts] of nodes)
      changes.set(key[node], (changes.get(key[node]) ?? 0) + changeOf(amounts[of]));
  return changes;
}

/** Null unless there are more of the type. `countAt` counts those of the last heap that are from one source line. */
export function grownContent(
  name: Named,
  counts: number[],
  countAt: (location: SourceLocation) => number,
): HolderClaim['content'] {
  if (changeOf(counts) <= 0) return null;
  const atLocation = name.location ? countAt(name.location) : 0;
  return { name: atLocation > 0 ? name : { ...name, location: null }, counts, atLocation };
}

/** The type, other than a container's own, under which most of a row's growth lies. That of key `entry` comes first. */
function contentOf(
  { nodes, bytes, groups }: HolderRow,
  { key, name, heaps }: Aligned,
  addedToHeap: Map<string, number>,
  entry: string | undefined,
): HolderClaim['content'] {
  const top = [...nodes]
    .filter(
      ([node, { counts }]) =>
        (key[node] === entry || PLAIN_CONTENT.includes(name[node].category)) && changeOf(counts) > 0,
    )
    // An object that has only come from another holder is not one more.
    .filter(([node, { counts }]) => (addedToHeap.get(key[node]) ?? 0) * 2 >= changeOf(counts))
    .sort(
      ([one, a], [other, b]) =>
        Number(key[other] === entry) - Number(key[one] === entry) || changeOf(b.held) - changeOf(a.held),
    )
    .at(0);
  if (!top) return null;
  const alike = [...nodes].filter(([node]) => key[node] === key[top[0]]);
  const counts = bytes.map((_, heap) => alike.reduce((sum, [, part]) => sum + part.counts[heap], 0));
  const last = heaps[heaps.length - 1];
  const own = groups.filter(
    (group) => key[last.nodeOf[group]] === key[top[0]] && last.groups[group].self > 0,
  );
  return grownContent(name[top[0]], counts, (location) =>
    own.reduce((sum, group) => sum + last.groups[group].countAt(location), 0),
  );
}

export const standsOut = (bytes: number[], heapBytes: number): boolean =>
  growsThroughout(bytes) && changeOf(bytes) >= Math.max(MIN_BYTES, heapBytes * MIN_SHARE_OF_HEAP);

export const largest = <Row extends { bytes: number[] }>(rows: Row[]): Row[] =>
  rows.sort((a, b) => changeOf(b.bytes) - changeOf(a.bytes)).slice(0, MAX_CLAIMS);

const heapBytesOf = ({ heaps }: Aligned): number => heaps[heaps.length - 1].groups[0].total;

/** Data that has only gone to another holder adds nothing to its types. The maps have changes in bytes, by type. */
export function isNew(inHolder: Map<string, number>, inHeap: Map<string, number>, bytes: number[]): boolean {
  let added = 0;
  for (const [key, change] of inHolder) added += Math.max(0, Math.min(change, inHeap.get(key) ?? 0));
  return added * 2 >= changeOf(bytes);
}

/** `all` has the rows of the whole heap, if `rows` are only some. */
export function holderClaims(
  rows: HolderRow[],
  aligned: Aligned,
  { all = rows, wordsFor }: { all?: HolderRow[]; wordsFor?: (row: HolderRow) => RowWords | null } = {},
): HolderClaim[] {
  const [inHeap, addedToHeap] = [changesOf(all, aligned), changesOf(all, aligned, 'counts')];
  const grown = rows.filter(
    (row) =>
      standsOut(row.bytes, heapBytesOf(aligned)) && isNew(changesOf([row], aligned), inHeap, row.bytes),
  );
  return largest(grown).map((row) => {
    const pile = wordsFor?.(row);
    const phrase = `${code(row.name.name)}${row.name.approximate ? ' (a guessed name)' : ''}`;
    return {
      kind: 'holder',
      holder: row.name,
      words: pile?.words ?? { phrase, isPlural: false, key: null },
      measure: pile?.isSole === false ? 'subtree' : 'retained',
      bytes: row.bytes,
      hasMoves: row.hasMoves,
      content: contentOf(row, aligned, addedToHeap, pile?.entry),
      subject: row.group === null ? null : { kind: 'group', group: row.group },
    };
  });
}

/** For growth that is spread over too many holders for any to stand out. Further types are mostly parts of the first. */
export function typeClaims(types: NamedAmounts[], aligned: Aligned): ChangeClaim[] {
  return largest(types.filter(({ bytes }) => standsOut(bytes, heapBytesOf(aligned))))
    .slice(0, 1)
    .map(({ name, bytes, counts }) => ({ kind: 'type', type: name, bytes, counts }));
}
