// The stacks that samples have, as a tree with a node for each frame.
import { IntList } from '../../models/columns.ts';
import { PairIndex } from '../../models/interning.ts';
import { markStack, NO_STACK, type Stacks } from '../../models/stacks.ts';
import { NOWHERE } from './call-tree.ts';

export interface SampledStacks {
  stacks: Stacks;
  sampleStack: Int32Array;
  sampleEnding: Int32Array;
  /** By ending. */
  isCut: boolean[];
  /** The item of its frame 0. */
  firstItem: number;
}

/** By stack: whether a sample passes through it. `isWanted` goes by ending. */
function usedStacks({ stacks, sampleStack, sampleEnding }: SampledStacks, isWanted: Uint8Array): Uint8Array {
  const { parent } = stacks;
  const isUsed = new Uint8Array(parent.length);
  for (let sample = 0; sample < sampleStack.length; sample++)
    if (isWanted[sampleEnding[sample]]) markStack(parent, isUsed, sampleStack[sample]);
  return isUsed;
}

/** Truncated stacks go under a node of their own, so that their outermost frame is not taken for an entry point. */
export class FrameTreeBuilder {
  readonly parent: IntList;
  readonly item: IntList;
  private readonly cutItem: number;
  /** Runs of one frame under one node share their nodes, or a deep recursion would need the square of its depth. */
  private readonly runStarts = new PairIndex();
  private readonly runs: number[][] = [];

  constructor(rootItem: number, cutItem: number, expectedNodes: number) {
    this.parent = new IntList(expectedNodes);
    this.item = new IntList(expectedNodes);
    this.cutItem = cutItem;
    this.addNode(NOWHERE, rootItem);
  }

  /** Without runs of a repeated frame, siblings from one profile always have distinct frames. */
  get hasRuns(): boolean {
    return this.runs.length > 0;
  }

  /** Returns the node of each sample. */
  add(sampled: SampledStacks): Int32Array {
    const nodeOfSample = new Int32Array(sampled.sampleStack.length);
    this.addSamples(sampled, false, nodeOfSample);
    if (sampled.isCut.includes(true)) this.addSamples(sampled, true, nodeOfSample);
    return nodeOfSample;
  }

  private addSamples(sampled: SampledStacks, areCut: boolean, nodeOfSample: Int32Array): void {
    const isWanted = Uint8Array.from(sampled.isCut, (isCut) => Number(isCut === areCut));
    const top = areCut ? this.addNode(0, this.cutItem) : 0;
    // If every ending is wanted, marking is skipped: an unsampled stack is just a node without weight.
    const isUsed = isWanted.includes(0) ? usedStacks(sampled, isWanted) : null;
    const nodeOf = this.addStacks(sampled, isUsed, top);
    const { sampleStack, sampleEnding } = sampled;
    for (let sample = 0; sample < sampleStack.length; sample++)
      if (sampleStack[sample] !== NO_STACK && isWanted[sampleEnding[sample]])
        nodeOfSample[sample] = nodeOf[sampleStack[sample]];
  }

  /** Returns the node of each stack. */
  private addStacks(
    { stacks, firstItem }: SampledStacks,
    isUsed: Uint8Array | null,
    top: number,
  ): Int32Array {
    const { parent, frame, repeat } = stacks;
    const nodeOf = new Int32Array(parent.length);
    for (let stack = 0; stack < parent.length; stack++) {
      if (isUsed && !isUsed[stack]) continue;
      const above = parent[stack] === NO_STACK ? top : nodeOf[parent[stack]];
      const item = firstItem + frame[stack];
      nodeOf[stack] = repeat[stack] > 1 ? this.addRun(above, item, repeat[stack]) : this.addNode(above, item);
    }
    return nodeOf;
  }

  private addRun(above: number, item: number, length: number): number {
    const run = (this.runs[this.runStarts.intern(above, item)] ??= []);
    while (run.length < length) run.push(this.addNode(run.at(-1) ?? above, item));
    return run[length - 1];
  }

  private addNode(parent: number, item: number): number {
    this.parent.push(parent);
    this.item.push(item);
    return this.parent.length - 1;
  }
}
