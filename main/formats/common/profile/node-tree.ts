import { damaged } from '../../../io/json-scanner.ts';
import { IntList } from '../../../models/columns.ts';
import { PairIndex } from '../../../models/interning.ts';
import { NO_STACK } from '../../../models/stacks.ts';
import type { ProfileBuilder } from './builder.ts';

/** The frame of a root that is no call. */
export const NO_FRAME = -1;
const UNDEFINED = -2;
const NO_PARENT = -1;
const [UNRESOLVED, RESOLVING] = [-2, -3];

/** A call tree whose nodes have ids, and may be mentioned in any order. */
export class NodeTree {
  private readonly builder: ProfileBuilder;
  private readonly ids = new PairIndex();
  private readonly parent = new IntList();
  private readonly frame = new IntList();
  private readonly stack = new IntList();

  constructor(builder: ProfileBuilder) {
    this.builder = builder;
  }

  /** Numbers ids from 0. */
  node(id: number): number {
    const node = this.ids.intern(id | 0, Math.floor(id / 2 ** 32) | 0);
    if (node === this.parent.length) {
      this.parent.push(NO_PARENT);
      this.frame.push(UNDEFINED);
      this.stack.push(UNRESOLVED);
    }
    return node;
  }

  setFrame(node: number, frame: number): void {
    this.frame.values[node] = frame;
  }

  setParent(node: number, parent: number): void {
    this.parent.values[node] = parent;
  }

  /** Negative if it has none. */
  frameOf(node: number): number {
    return this.frame.values[node];
  }

  callersOf(node: number): number {
    const parent = this.parent.values[node];
    return parent === NO_PARENT ? NO_STACK : this.stackOf(parent);
  }

  /** Only once every node is defined. */
  stackOf(node: number): number {
    const [stack, parent] = [this.stack.values, this.parent.values];
    if (stack[node] >= NO_STACK) return stack[node];
    const path: number[] = [];
    let outer = node;
    for (; outer !== NO_PARENT && stack[outer] < NO_STACK; outer = parent[outer]) {
      if (stack[outer] === RESOLVING) throw damaged('its call tree has a loop');
      stack[outer] = RESOLVING;
      path.push(outer);
    }
    let result = outer === NO_PARENT ? NO_STACK : stack[outer];
    for (const inner of path.reverse()) {
      const frame = this.frame.values[inner];
      if (frame === UNDEFINED)
        this.builder.warn(
          'Some stacks are empty or lack their callers: the file does not define their nodes.',
        );
      stack[inner] = result = frame < 0 ? result : this.builder.call(result, frame);
    }
    return result;
  }
}
