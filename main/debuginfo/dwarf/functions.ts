// Which function holds an address, and which calls were inlined there.
import { RangeIndex } from '../range-index.ts';
import { TAG } from './abbreviations.ts';
import { indexRanges } from './ranges.ts';
import type { Unit } from './unit.ts';

/** A function's own code, or one call inlined into it. */
export interface Scope {
  offset: number;
  callFile: number;
  callLine: number;
  callColumn: number;
  inlined?: RangeIndex<Scope>;
}

/** Maps addresses to the offsets of entries. A lambda's entry may be inside a function that its code is not. */
export function indexFunctions(unit: Unit): RangeIndex<number> {
  const functions = new RangeIndex<number>();
  unit.walk(unit.rootOffset, {
    wants: ({ tag, hasCode }) => hasCode && tag === TAG.subprogram,
    enter: (offset, _depth, _abbreviation, attributes) => indexRanges(unit, attributes, functions, offset),
    leave: () => {},
  });
  return functions;
}

export function readScopes(unit: Unit, functionOffset: number): Scope {
  const root: Scope = { offset: functionOffset, callFile: 0, callLine: 0, callColumn: 0 };
  const open = [{ depth: 0, scope: root }];
  unit.walk(functionOffset, {
    wants: ({ tag }) => tag === TAG.inlinedSubroutine || tag === TAG.subprogram,
    enter(offset, depth, { tag, hasChildren }, attributes) {
      if (depth === 0) return;
      const scope: Scope = {
        offset,
        callFile: attributes.callFile?.raw ?? -1,
        callLine: attributes.callLine?.raw ?? 0,
        callColumn: attributes.callColumn?.raw ?? 0,
      };
      // A nested function is left unattached, with the calls inlined into it.
      if (tag === TAG.inlinedSubroutine) {
        indexRanges(unit, attributes, (open[open.length - 1].scope.inlined ??= new RangeIndex()), scope);
      }
      if (hasChildren) open.push({ depth, scope });
    },
    leave(_offset, depth) {
      if (open.at(-1)?.depth === depth) open.pop();
    },
  });
  return root;
}

/** The scopes that hold an address, innermost first. */
export function scopesAt(root: Scope, address: number): Scope[] {
  const scopes: Scope[] = [];
  for (let scope: Scope | undefined = root; scope; scope = scope.inlined?.at(address)) scopes.push(scope);
  return scopes.reverse();
}
