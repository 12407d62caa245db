// V8's call tree, which CPU profiles, heap profiles and Chrome's traces share.
import type { Scanner } from '../../io/json-scanner.ts';
import { FloatList, IntList } from '../../models/columns.ts';
import { PairIndex } from '../../models/interning.ts';
import { type ProfileBuilder, profileFrame } from '../common/profile/builder.ts';
import { type Fields, fieldsOf, listOf, numberOf, textOf } from '../common/profile/json.ts';
import { NO_FRAME, NodeTree } from '../common/profile/node-tree.ts';
import { ANONYMOUS } from '../common/profile/original-frames.ts';
import { locationIn } from '../common/profile/script-locations.ts';

/** A prime above any real count of ticks, so that stepping by it visits each tick once, well mixed. */
const TICK_STRIDE = 179_424_673;
/** A tick further than this from its function's start counts for the function as a whole. */
const MAX_FUNCTION_LINES = 500;

/** V8 counts from 0. The layout without `callFrame` is older, and counts from 1. */
export function v8Frame(builder: ProfileBuilder, call: Fields, firstLine: 0 | 1): number {
  const name = textOf(call.functionName) || ANONYMOUS;
  if (name === '(root)') return NO_FRAME;
  const url = textOf(call.url);
  const line = numberOf(call.lineNumber, -1) + 1 - firstLine;
  const column = numberOf(call.columnNumber, -1) + 1 - firstLine;
  return builder.frame(`${line} ${column} ${name}\0${url}`, () => {
    const { module, location, isBuiltIn } = locationIn(url, line, Math.max(0, column));
    const isRuntime = isBuiltIn || (module === null && line <= 0);
    return profileFrame(name, { module, location, category: isRuntime ? 'runtime' : 'frame' });
  });
}

export class V8Nodes {
  readonly tree: NodeTree;
  /** The nodes that have a weight of their own, and that weight: hits, or bytes. */
  readonly weighed = new IntList();
  readonly weight = new FloatList();
  negatives = 0;
  private readonly builder: ProfileBuilder;
  /** By node: where its record in `ticks` starts, or 0. */
  private readonly ticksOf = new IntList();
  /** A record is how many ticks are dealt, how many there are, and then pairs of a line and its ticks. */
  private readonly ticks = new IntList();
  private readonly leaves = new PairIndex();
  private readonly leafStack = new IntList();

  constructor(builder: ProfileBuilder) {
    this.builder = builder;
    this.tree = new NodeTree(builder);
    this.ticks.push(0);
  }

  add(fields: Fields): void {
    const { tree } = this;
    const node = tree.node(numberOf(fields.id));
    const isOld = fields.callFrame === undefined;
    tree.setFrame(node, v8Frame(this.builder, isOld ? fields : fieldsOf(fields.callFrame), isOld ? 1 : 0));
    if (fields.parent !== undefined) tree.setParent(node, tree.node(numberOf(fields.parent)));
    for (const child of listOf(fields.children)) tree.setParent(tree.node(numberOf(child)), node);
    const weight = numberOf(fields.selfSize ?? fields.hitCount);
    if (weight > 0) {
      this.weighed.push(node);
      this.weight.push(weight);
    } else if (weight < 0) this.negatives++;
    if (fields.positionTicks !== undefined) this.addTicks(node, listOf(fields.positionTicks).map(fieldsOf));
  }

  /** Reads a node that holds its children. */
  addNested(scanner: Scanner): void {
    let madeUpId = 0;
    const add = (fields: Fields): void => this.add(fields);
    // Pauses at each child, so that depth needs no recursion.
    function* read(siblings: unknown[]): Generator<unknown[]> {
      const fields: Fields = Object.create(null) as Fields;
      const children: unknown[] = [];
      for (const key of scanner.keys()) {
        if (key !== 'children') fields[textOf(key)] = scanner.smallValue();
        else for (const items = scanner.items(); !items.next().done;) yield children;
      }
      siblings.push((fields.id ??= --madeUpId));
      add({ ...fields, children });
    }
    for (const open = [read([])]; open.length > 0;) {
      const next = open[open.length - 1].next();
      if (next.done) open.pop();
      else open.push(read(next.value));
    }
  }

  /** The stack of the next sample in a node. Without `line`, the node's ticks by line are dealt out. */
  sampleStack(id: number, line = 0): number {
    const node = this.tree.node(id);
    const at = line > 0 ? line : this.dealLine(node);
    if (at <= 0) return this.tree.stackOf(node);
    const leaf = this.leaves.intern(node, at | 0);
    if (leaf === this.leafStack.length) this.leafStack.push(this.stackAt(node, at));
    return this.leafStack.values[leaf];
  }

  private stackAt(node: number, line: number): number {
    const { builder, tree } = this;
    const frame = tree.frameOf(node);
    const location = frame < 0 ? null : builder.frames[frame].location;
    // V8 can give a function the ticks of another that it has inlined, with that one's lines.
    if (!location || line < location.line || line > location.line + MAX_FUNCTION_LINES)
      return tree.stackOf(node);
    return builder.call(tree.callersOf(node), builder.frameAt(frame, location.file, line));
  }

  private addTicks(node: number, positions: Fields[]): void {
    const counts = positions.map(({ ticks }) => Math.max(0, numberOf(ticks) | 0));
    const total = counts.reduce((sum, count) => sum + count, 0);
    if (total === 0 || total >= TICK_STRIDE) return;
    while (this.ticksOf.length <= node) this.ticksOf.push(0);
    this.ticksOf.values[node] = this.ticks.length;
    this.ticks.pushPair(0, total);
    positions.forEach(({ line }, index) => this.ticks.pushPair(numberOf(line) | 0, counts[index]));
  }

  private dealLine(node: number): number {
    const record = node < this.ticksOf.length ? this.ticksOf.values[node] : 0;
    if (record === 0) return 0;
    const ticks = this.ticks.values;
    let tick = (ticks[record] = (ticks[record] + TICK_STRIDE) % ticks[record + 1]);
    let at = record + 2;
    for (; tick >= ticks[at + 1]; at += 2) tick -= ticks[at + 1];
    return ticks[at];
  }
}
