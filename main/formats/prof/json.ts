// GHC's time and allocation profile as JSON, from `+RTS -pj`.
import type { ReportProgress } from '../../../shared/input/ingest.ts';
import { InputError } from '../../../shared/input/problems.ts';
import type { ByteSource } from '../../io/input-file.ts';
import { damaged, EndOfFile, Scanner } from '../../io/json-scanner.ts';
import { FloatList, IntList } from '../../models/columns.ts';
import { NO_STACK, type ThreadDump } from '../../models/stacks.ts';
import type { CostCentre } from '../common/ghc-profile/code.ts';
import { moreFollows, numberOf } from '../common/profile/json.ts';
import { CostTree, CUT } from './tree.ts';

const FIELDS = ['id', 'ticks', 'alloc', 'entries'];

function countOf(value: unknown, what: unknown): number {
  const count = numberOf(value);
  if (count >= 0 && count < 2 ** 64) return count;
  throw damaged(`"${String(what)}" is not a count`);
}

/** Parents come before their children. */
class Nodes {
  readonly parents = new IntList();
  /** `FIELDS`, for each node. */
  readonly values = new FloatList();

  /** Without recursion: each open node has its keys, and while in `children` those too. */
  read(scanner: Scanner): void {
    const open: { node: number; keys: Generator<unknown>; children: Generator<void> | null }[] = [];
    const enter = (parent: number): void => {
      open.push({ node: this.parents.length, keys: scanner.keys(), children: null });
      this.parents.push(parent);
      for (let field = 0; field < FIELDS.length; field++) this.values.push(0);
    };
    enter(-1);
    for (let top; (top = open.at(-1));) {
      if (top.children && !top.children.next().done) {
        enter(top.node);
        continue;
      }
      const { done, value: key } = top.keys.next() as IteratorResult<unknown, unknown>;
      const field = FIELDS.indexOf(key as string);
      top.children = key === 'children' ? scanner.items() : null;
      if (done) open.pop();
      else if (field >= 0)
        this.values.values[top.node * FIELDS.length + field] = countOf(scanner.smallValue(), key);
      else if (!top.children) scanner.skipValue();
    }
  }
}

function addCostCentre(centres: Map<number, CostCentre>, element: unknown): void {
  const { id, label, module, src_loc: place } = (element ?? {}) as Record<string, unknown>;
  if (typeof label !== 'string' || typeof module !== 'string') throw damaged('a cost centre has no name');
  centres.set(numberOf(id), { label, module, place: typeof place === 'string' ? place : '' });
}

export function readJsonReport(file: ByteSource, onProgress: ReportProgress): ThreadDump {
  const scanner = new Scanner(file, (offset) =>
    onProgress({ phase: 'Reading the report', fraction: offset / file.size }),
  );
  const centres = new Map<number, CostCentre>();
  const nodes = new Nodes();
  const clock = { ticks: 0, nanoseconds: 0 };
  let bytes: number | null = null;
  let isCut = false;
  try {
    for (const key of scanner.keys()) {
      if (key === 'total_ticks') clock.ticks = countOf(scanner.smallValue(), key);
      else if (key === 'tick_interval') clock.nanoseconds = countOf(scanner.smallValue(), key) * 1000;
      else if (key === 'total_alloc') bytes = countOf(scanner.smallValue(), key);
      else if (key === 'cost_centres') scanner.elements((element) => addCostCentre(centres, element));
      else if (key === 'profile') nodes.read(scanner);
      else scanner.skipValue();
    }
  } catch (error) {
    if (!(error instanceof EndOfFile)) throw error;
    isCut = true;
  }
  if (nodes.parents.length === 0)
    throw new InputError('the report ends before its costs. Copy it again once the program has exited.');
  const tree = new CostTree();
  tree.setClock(clock);
  const stacks = new Int32Array(nodes.parents.length);
  nodes.parents.toColumn().forEach((parent, node) => {
    const [id, ticks, alloc, entries] = nodes.values.values.subarray(node * FIELDS.length);
    const centre = centres.get(id) ?? { label: `cost centre ${id}`, module: '', place: '' };
    stacks[node] = tree.child(parent < 0 ? NO_STACK : stacks[parent], centre);
    tree.addCosts(stacks[node], { ticks, bytes: alloc, entries });
  });
  if (isCut) return tree.toDump([CUT]);
  const more = scanner.hasMore() ? [{ message: moreFollows(scanner.offset) }] : [];
  return tree.toDump([...tree.contradictions(bytes), ...more]);
}
