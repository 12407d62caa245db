// The stacks that samples have, as a tree with a node for each frame.
import { IntList } from '../../models/columns.ts';
import { PairIndex } from '../../models/interning.ts';
import { NO_STACK, type Stacks } from '../../models/stacks.ts';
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

/** Cut stacks hang from a node of their own, so that their last frame does not pass for a thread's first. */
export class FrameTreeBuilder {
  readonly parent = new IntList();
  readonly item = new IntList();
  private readonly cutItem: number;
  /** Runs of one frame under one node share their nodes, or a deep recursion would need the square of its depth. */
  private readonly runStarts = new PairIndex();
  private readonly runs: number[][] = [];

  constructor(rootItem: number, cutItem: number) {
    this.cutItem = cutItem;
    this.addNode(NOWHERE, rootItem);
  }

  /** Returns the node of each sample. */
  add(sampled: SampledStacks): Int32Array {
    const nodeOfSample = new Int32Array(sampled.sampleStack.length);
    this.addSamples(sampled, false, nodeOfSample);
    if (sampled.isCut.includes(true)) this.addSamples(sampled, true, nodeOfSample);
    return nodeOfSample;
  }

  private addSamples(sampled: SampledStacks, areCut: boolean, nodeOfSample: Int32Array): void {
    const { stacks, sampleStack, sampleEnding, isCut, firstItem } = sampled;
    const { parent, frame, repeat } = stacks;
    const isWanted = (sample: number): boolean =>
      sampleStack[sample] !== NO_STACK && isCut[sampleEnding[sample]] === areCut;
    const isUsed = new Uint8Array(parent.length);
    for (let sample = 0; sample < sampleStack.length; sample++)
      if (isWanted(sample)) isUsed[sampleStack[sample]] = 1;
    for (let stack = parent.length - 1; stack >= 0; stack--)
      if (isUsed[stack] && parent[stack] !== NO_STACK) isUsed[parent[stack]] = 1;

    const top = areCut ? this.addNode(0, this.cutItem) : 0;
    const nodeOf = new Int32Array(parent.length);
    for (let stack = 0; stack < parent.length; stack++) {
      if (!isUsed[stack]) continue;
      const above = parent[stack] === NO_STACK ? top : nodeOf[parent[stack]];
      const item = firstItem + frame[stack];
      nodeOf[stack] = repeat[stack] > 1 ? this.addRun(above, item, repeat[stack]) : this.addNode(above, item);
    }
    for (let sample = 0; sample < sampleStack.length; sample++)
      if (isWanted(sample)) nodeOfSample[sample] = nodeOf[sampleStack[sample]];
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
