// What stands out between heaps of one program, earliest first. Growth counts only if every step has it.
import type { ChangeClaim, Named } from '../../../shared/contract.ts';
import { changeOf, growsThroughout } from '../../../shared/change-claims.ts';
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

/** `places` has every thread, under its innermost frame that says something of the program. */
export function threadClaims(places: { place: Named | null; counts: number[] }[]): ChangeClaim[] {
  const added = places.reduce((sum, { counts }) => sum + changeOf(counts), 0);
  return (
    places
      .filter(({ counts }) => growsThroughout(counts))
      .filter(({ counts }) => changeOf(counts) >= Math.max(MIN_THREADS, counts[0] * MIN_SHARE_OF_THREADS))
      // Otherwise the same threads have only moved on.
      .filter(({ counts }) => added * 2 >= changeOf(counts))
      .sort((a, b) => changeOf(b.counts) - changeOf(a.counts))
      .slice(0, MAX_CLAIMS)
      .map(({ place, counts }) => ({ kind: 'threads', place, counts }))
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

/** The type, other than a container's own, under which most of a row's growth lies. */
function contentOf(
  { nodes, bytes }: HolderRow,
  { key, name }: Aligned,
  addedToHeap: Map<string, number>,
): { name: Named; counts: number[] } | null {
  const top = [...nodes]
    .filter(([node, { counts }]) => PLAIN_CONTENT.includes(name[node].category) && changeOf(counts) > 0)
    // An object that has only come from another holder is not one more.
    .filter(([node, { counts }]) => (addedToHeap.get(key[node]) ?? 0) * 2 >= changeOf(counts))
    .sort(([, a], [, b]) => changeOf(b.held) - changeOf(a.held))
    .at(0);
  if (!top) return null;
  const alike = [...nodes].filter(([node]) => key[node] === key[top[0]]);
  const counts = bytes.map((_, heap) => alike.reduce((sum, [, part]) => sum + part.counts[heap], 0));
  return changeOf(counts) > 0 ? { name: name[top[0]], counts } : null;
}

const standsOut = (bytes: number[], heapBytes: number): boolean =>
  growsThroughout(bytes) && changeOf(bytes) >= Math.max(MIN_BYTES, heapBytes * MIN_SHARE_OF_HEAP);

const largest = <Row extends Amounts>(rows: Row[]): Row[] =>
  rows.sort((a, b) => changeOf(b.bytes) - changeOf(a.bytes)).slice(0, MAX_CLAIMS);

const heapBytesOf = ({ heaps }: Aligned): number => heaps[heaps.length - 1].groups[0].total;

export function holderClaims(rows: HolderRow[], aligned: Aligned): ChangeClaim[] {
  const [inHeap, addedToHeap] = [changesOf(rows, aligned), changesOf(rows, aligned, 'counts')];
  // Data that has only gone to another holder adds nothing to its types.
  const isNew = (row: HolderRow): boolean => {
    let added = 0;
    for (const [key, change] of changesOf([row], aligned))
      added += Math.max(0, Math.min(change, inHeap.get(key) ?? 0));
    return added * 2 >= changeOf(row.bytes);
  };
  return largest(rows.filter((row) => standsOut(row.bytes, heapBytesOf(aligned)) && isNew(row))).map(
    (row) => ({
      kind: 'holder',
      holder: row.name,
      bytes: row.bytes,
      hasMoves: row.hasMoves,
      content: contentOf(row, aligned, addedToHeap),
      subject: row.group === null ? null : { kind: 'group', group: row.group },
    }),
  );
}

/** For growth that is spread over too many holders for any to stand out. Further types are mostly parts of the first. */
export function typeClaims(types: NamedAmounts[], aligned: Aligned): ChangeClaim[] {
  return largest(types.filter(({ bytes }) => standsOut(bytes, heapBytesOf(aligned))))
    .slice(0, 1)
    .map(({ name, bytes, counts }) => ({ kind: 'type', type: name, bytes, counts }));
}
