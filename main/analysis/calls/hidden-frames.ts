// Takes frames out of stacks. Their weight goes to the nearest frame outside them that is left.
import { IntList } from '../../models/columns.ts';
import { NO_STACK, type Stacks } from '../../models/stacks.ts';

export interface Hiding {
  /** By frame. */
  isHidden: Uint8Array;
  /** A stack that has no frame left becomes one frame: its outermost that is marked here, or else `standIn`. */
  isTelling: Uint8Array;
  standIn: number;
}

/** Equal stacks of the result are not merged. */
export function withoutHidden(
  { parent, frame, repeat }: Stacks,
  sampleStack: Int32Array,
  { isHidden, isTelling, standIn }: Hiding,
): { stacks: Stacks; sampleStack: Int32Array } {
  const kept = { parent: new IntList(), frame: new IntList(), repeat: new IntList() };
  const add = (outer: number, own: number, times: number): number => {
    kept.parent.push(outer);
    kept.frame.push(own);
    kept.repeat.push(times);
    return kept.parent.length - 1;
  };
  const emptied = add(NO_STACK, standIn, 1);
  // By stack: what it becomes, and whether any of its frames is left.
  const [stackOf, hasFrames] = [new Int32Array(parent.length), new Uint8Array(parent.length)];
  for (let stack = 0; stack < parent.length; stack++) {
    const outer = parent[stack];
    const own = frame[stack];
    const above = outer === NO_STACK ? emptied : stackOf[outer];
    const hasOuter = outer !== NO_STACK && hasFrames[outer] === 1;
    hasFrames[stack] = Number(hasOuter || !isHidden[own]);
    if (!isHidden[own]) stackOf[stack] = add(hasOuter ? above : NO_STACK, own, repeat[stack]);
    else stackOf[stack] = above === emptied && isTelling[own] ? add(NO_STACK, own, 1) : above;
  }
  return {
    stacks: { parent: kept.parent.toColumn(), frame: kept.frame.toColumn(), repeat: kept.repeat.toColumn() },
    sampleStack: sampleStack.map((stack) => (stack === NO_STACK ? NO_STACK : stackOf[stack])),
  };
}
