// Allocation stacks, which a snapshot has if the program ran with `--track-heap-objects`.
import type { ReportProgress } from '../../../shared/input/ingest.ts';
import type { InputFile } from '../../io/input-file.ts';
import { IntList } from '../../models/columns.ts';
import { plainFrame } from '../../models/frames.ts';
import { newEndings, numberFunctions, SampleList, WHOLE } from '../../models/samples.ts';
import { type FrameRecord, StackBuilder, type ThreadDump } from '../../models/stacks.ts';
import type { Workers } from '../../parallel/workers.ts';
import { locationIn } from '../common/profile/script-locations.ts';
import type { Header } from './header.ts';
import { CLOSES, damaged, OPENS, type Scanner } from '../../io/json-scanner.ts';
import { readSections, type Sections } from './sections.ts';
import { LOST } from './strings.ts';

/** V8 records 64 frames at most. */
const MAX_DEPTH = 1000;
const [ALIVE, ALLOCATED] = [0, 1];

interface TreeNode {
  stack: number;
  count: number;
  bytes: number;
  liveCount: number;
  liveBytes: number;
}

export const noThreads = (): ThreadDump => ({
  frames: [],
  stacks: new StackBuilder().build(),
  threads: [],
  crash: null,
  modules: [],
  warnings: [],
});

/** Fills `tree` by id, and returns the highest function that it names. A record ends with the array of its children. */
function readTree(
  scanner: Scanner,
  header: Header,
  stacks: StackBuilder,
  tree: Map<number, TreeNode>,
): number {
  const [idAt, functionAt, countAt, sizeAt, childrenAt] = header.offsets(
    'trace_node',
    'id',
    'function_info_index',
    'count',
    'size',
    'children',
  );
  const [path, frames] = [[] as number[], new IntList()];
  let record: number[] = [];
  let lastFunction = -1;
  const take = (value: number): void => {
    if (value >= 0 && record.length < childrenAt) return void record.push(value);
    if (value === CLOSES && record.length === 0) return void path.pop();
    if (
      value !== OPENS ||
      record.length !== childrenAt ||
      path.length >= MAX_DEPTH ||
      Math.max(idAt, functionAt, countAt, sizeAt) > childrenAt
    )
      throw damaged('its allocation stacks are not a tree');
    path.push(record[functionAt]);
    lastFunction = Math.max(lastFunction, record[functionAt]);
    frames.length = 0;
    // The tree's root is no call, but it does stand for what was allocated outside any.
    for (let depth = path.length - 1; depth >= Math.min(1, path.length - 1); depth--)
      frames.push(path[depth]);
    tree.set(record[idAt], {
      stack: stacks.intern(frames),
      count: record[countAt],
      bytes: record[sizeAt],
      liveCount: 0,
      liveBytes: 0,
    });
    record = [];
  };
  scanner.records(1, (values, count) => values.subarray(0, count).forEach(take));
  return lastFunction;
}

function framesOf({ header, strings }: Sections, functions: Int32Array): FrameRecord[] {
  const width = header.fields('trace_function_info').length;
  const offsets = header.offsets('trace_function_info', 'name', 'script_name', 'line', 'column');
  return Array.from({ length: functions.length / width }, (_, index): FrameRecord => {
    const [nameAt, scriptAt, line, column] = offsets.map((offset) => functions[index * width + offset] >>> 0);
    const name = strings.text(nameAt) || '(anonymous)';
    const script = strings.text(scriptAt);
    const { module, location, isBuiltIn } = locationIn(script === LOST ? '' : script, line, column);
    const category = isBuiltIn || module === null ? 'runtime' : 'frame';
    return plainFrame(name, { category, module, location, kind: 'profile', method: 'symbol' });
  });
}

/** Two profiles: the bytes that each stack allocated and that are still alive, and all that it allocated. */
export async function readAllocations(
  file: InputFile,
  header: Header,
  onProgress: ReportProgress,
  workers: Workers,
): Promise<ThreadDump> {
  const [functions, stacks, tree] = [new IntList(), new StackBuilder(), new Map<number, TreeNode>()];
  let lastFunction = -1;
  const sections = await readSections(file, header, onProgress, workers, {
    trace_function_infos: (scanner) =>
      scanner.records(Math.max(2, header.fields('trace_function_info').length), (values, count) =>
        values.subarray(0, count).forEach((value) => functions.push(value)),
      ),
    trace_tree: (scanner) => (lastFunction = readTree(scanner, header, stacks, tree)),
  });
  // Without all their names, the stacks would mislead. The heap has the warning.
  if (sections.cut !== null || tree.size === 0) return noThreads();
  const frames = framesOf(sections, functions.toColumn());
  if (lastFunction >= frames.length) throw damaged('an allocation stack names a function that is not there');

  const { allocation, size, count } = sections.nodes;
  for (let node = 0; node < Math.min(count, allocation.length); node++) {
    const made = tree.get(allocation[node]);
    if (!made) continue;
    made.liveCount++;
    made.liveBytes += size[node];
  }
  const samples = new SampleList();
  const counts = [0, 0];
  for (const { stack, ...made } of tree.values()) {
    if (made.liveBytes > 0) samples.add(ALIVE, 0, 0, made.liveBytes, stack, WHOLE);
    if (made.bytes > 0) samples.add(ALLOCATED, 0, 0, made.bytes, stack, WHOLE);
    counts[ALIVE] += made.liveCount;
    counts[ALLOCATED] += made.count;
  }
  return {
    ...noThreads(),
    frames,
    stacks: stacks.build(),
    samples: {
      ...samples.build(),
      profiles: ['Still alive', 'Allocated'].map((name, profile) => ({
        name,
        unit: 'bytes',
        hasTimes: false,
        samples: counts[profile],
      })),
      threads: [{ id: '1', label: 'JavaScript', process: null }],
      endings: newEndings().values,
      frameFunction: numberFunctions(frames, (_, index) => String(index)),
    },
  };
}
