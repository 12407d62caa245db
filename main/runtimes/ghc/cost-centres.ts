import type { Memory } from '../../target/memory.ts';

const STACK = { costCentre: 8, outer: 16 };
const COST_CENTRE = { label: 8, module: 16 };
const MAX_DEPTH = 64;

/** `Main.openEditor,Main.main`: innermost first, without MAIN, as GHC's retainer profile spells it. */
export function readCostCentreStack(memory: Memory, address: number): string | null {
  const names: string[] = [];
  for (
    let stack = address;
    memory.has(stack) && names.length < MAX_DEPTH;
    stack = memory.word(stack + STACK.outer)
  ) {
    const centre = memory.word(stack + STACK.costCentre);
    names.push(
      [COST_CENTRE.module, COST_CENTRE.label]
        .map((field) => memory.cString(memory.word(centre + field)))
        .join('.'),
    );
  }
  if (names.length > 1 && names.at(-1) === 'MAIN.MAIN') names.pop();
  return names.length > 0 ? names.join(',') : null;
}
