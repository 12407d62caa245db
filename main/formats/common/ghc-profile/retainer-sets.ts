import type { ByteSource } from '../../../io/input-file.ts';
import { linesOf } from '../../../io/lines.ts';
import type { CostCentre } from './code.ts';

/** Each retainer is a cost-centre stack, innermost first and without MAIN. */
export type RetainerSet = CostCentre[][];

function costCentreOf(text: string): CostCentre {
  const module = /^(?:\p{Lu}[\p{L}\p{N}_']*\.)+(?=.)/u.exec(text)?.[0] ?? '';
  return { module: module.slice(0, -1), label: text.slice(module.length), place: '' };
}

/** Reads `SET 43 = {<M.f,M.g>, <>}`. Null for any other line. */
export function parseRetainerSet(line: string): [number, RetainerSet] | null {
  const match = /^SET (\d+) = \{<(.*)>\}$/.exec(line.trim());
  if (!match) return null;
  // A comma that no module follows is part of a name, as in `$fShow(,)`.
  const stackOf = (text: string): CostCentre[] => (text ? text.split(/,(?=\p{Lu})/u).map(costCentreOf) : []);
  return [Number(match[1]), match[2].split('>, <').map(stackOf)];
}

export function readRetainerSets(file: ByteSource): Map<number, RetainerSet> {
  return new Map(
    linesOf(file)
      .map(({ text }) => parseRetainerSet(text))
      .filter((set) => set !== null),
  );
}
