// Tells apart variables of one type under one owner, such as a record's TVars, by what they hold.
import type { Named } from '../../../shared/contract.ts';

export interface Variable {
  heap: number;
  /** By key: the bytes under it, and a name for them. */
  content: Map<string, { name: Named; bytes: number }>;
}

/** The key of its largest content that no other variable of its heap has, the program's own types first. */
function markOf(variable: Variable, all: Variable[]): string | null {
  const rivals = all.filter((other) => other !== variable && other.heap === variable.heap);
  if (rivals.length === 0) return null;
  const own = [...variable.content].filter(([key]) => rivals.every(({ content }) => !content.has(key)));
  const rank = ({ category, location }: Named): number => Number(category === 'data') * (location ? 2 : 1);
  own.sort(([, a], [, b]) => rank(b.name) - rank(a.name) || b.bytes - a.bytes);
  return own.at(0)?.[0] ?? null;
}

/**
 * For each variable, the key of the content that it goes by, or null. Where one heap has several of them
 * merged, they get one key in all heaps, so that like is compared with like.
 */
export function marksOf(variables: Variable[]): (string | null)[] {
  const marks = variables.map((variable) => markOf(variable, variables));
  const counts = Array.from(Map.groupBy(variables, ({ heap }) => heap).values(), ({ length }) => length);
  const isMarked = (heap: number): boolean =>
    variables.every((variable, at) => variable.heap !== heap || marks[at] !== null);
  // A variable without a mark cannot be found in a heap that merges it with another.
  const isTraceable =
    new Set(counts).size === 1 ||
    variables.every(
      ({ heap }) => isMarked(heap) || variables.filter((other) => other.heap === heap).length === 1,
    );
  if (!isTraceable) return variables.map(() => null);

  const known = [...new Set(marks)].filter((mark) => mark !== null);
  let families = known.map((mark) => [mark]);
  const has = ({ content }: Variable, family: string[]): boolean => family.some((mark) => content.has(mark));
  for (const variable of variables) {
    const joined = families.filter((family) => has(variable, family));
    if (joined.length > 1)
      families = [...families.filter((family) => !joined.includes(family)), joined.flat()];
  }
  return variables.map((variable) => families.find((family) => has(variable, family))?.[0] ?? null);
}
