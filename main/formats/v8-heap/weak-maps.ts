import type { Strings } from './strings.ts';

const PAIR = /^\d+ \/ part of key \(.*? @(\d+)\) -> value \(.* @\d+\) pair in WeakMap \(table @(\d+)\)$/;
const MIN_LENGTH = 60;

/** A WeakMap's value has one edge from its key and one from the table. Their name gives the ids of both. */
export function weakMapPair(strings: Strings, name: number): { key: number; table: number } | null {
  const match = strings.lengthOf(name) >= MIN_LENGTH ? PAIR.exec(strings.text(name)) : null;
  return match && { key: Number(match[1]), table: Number(match[2]) };
}

/** How the label of such an edge starts. */
export const PAIR_LABEL = 'WeakMap value (key @';
