import type { Memory } from '../../target/memory.ts';

const STACK = { costCentre: 8, outer: 16 };
const COST_CENTRE = { label: 8, module: 16 };
const MAX_DEPTH = 64;

/** A cost-centre stack is its innermost cost centre and the stack outside that. */
export interface StackLink {
  costCentre: number;
  outer: number;
}

export function readStackLink(memory: Memory, stack: number): StackLink | undefined {
  if (!memory.has(stack)) return undefined;
  return { costCentre: memory.word(stack + STACK.costCentre), outer: memory.word(stack + STACK.outer) };
}

export function readCostCentreName(memory: Memory, centre: number): string {
  return [COST_CENTRE.module, COST_CENTRE.label]
    .map((field) => memory.cString(memory.word(centre + field)))
    .join('.');
}

/** `Main.openEditor,Main.main`: innermost first, without MAIN, as GHC's retainer profile spells it. */
export function spellStack(
  stack: number,
  linkAt: (stack: number) => StackLink | undefined,
  nameOf: (costCentre: number) => string,
): string | null {
  const names: string[] = [];
  for (let link = linkAt(stack); link && names.length < MAX_DEPTH; link = linkAt(link.outer))
    names.push(nameOf(link.costCentre));
  if (names.length > 1 && names.at(-1) === 'MAIN.MAIN') names.pop();
  return names.length > 0 ? names.join(',') : null;
}
