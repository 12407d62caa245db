import type {
  Call,
  MachineState,
  MemoryLine,
  Variable,
  VariableQueries,
} from '../../../../shared/contract.ts';
import { InputError } from '../../../../shared/input/problems.ts';
import { formatAddress } from '../../../../shared/text/format.ts';
import { firstIndex } from '../../../../shared/util/binary-search.ts';
import { memoize } from '../../../models/memoize.ts';
import { NO_STACK } from '../../../models/stacks.ts';
import type { NativeCall, Variables } from '../../../models/variables.ts';
import type { TraceData } from '../../trace-data.ts';

const LINE_BYTES = 16;
const MAX_LINES = 4096;
const NO_VALUES = 'Variables are read from a core or a minidump, and this file has none.';

/** A run of equal frames of a stack. */
interface Run extends Omit<NativeCall, 'threadId'> {
  depth: number;
  index: number;
}

function runsOf(data: TraceData, thread: number): Run[] {
  const [{ parent, frame: frameOf, repeat }, frames, runs] = [
    data.stacks(),
    data.rows('frames'),
    [] as Run[],
  ];
  let [depth, frame, inlined] = [0, 0, 0];
  for (let stack = data.rows('threads')[thread].stack; stack !== NO_STACK; stack = parent[stack]) {
    const own = frames[frameOf[stack]];
    runs.push({ depth, index: frameOf[stack], frame, inlined });
    depth += repeat[stack];
    if (own.kind === 'native')
      [frame, inlined] = own.inlined ? [frame, inlined + 1] : [frame + repeat[stack], 0];
  }
  return runs;
}

function memoryLines(start: number, bytes: Buffer): MemoryLine[] {
  return Array.from({ length: Math.ceil(bytes.length / LINE_BYTES) }, (_, line) => {
    const own = bytes.subarray(line * LINE_BYTES, (line + 1) * LINE_BYTES);
    return {
      address: formatAddress(start + line * LINE_BYTES),
      hex: own.toString('hex').replace(/..(?!$)/g, '$& '),
      text: own.toString('latin1').replace(/[^ -~]/g, '.'),
    };
  });
}

/** `variables` throws an InputError if the original dump has gone or changed. */
export function variableQueries(data: TraceData, variables: () => Variables | null): VariableQueries {
  const runs = memoize(4, (thread: number) => runsOf(data, thread));

  function nativeCall({ thread, depth }: Call): NativeCall {
    const [{ kind, id }, all] = [data.rows('threads')[thread], runs(thread)];
    const run = all.at(firstIndex(all.length, (at) => all[at].depth > depth) - 1);
    if (!run || data.rows('frames')[run.index].kind !== 'native')
      throw new InputError('This is no frame of native code.');
    if (kind !== 'native') throw new InputError('Its variables are shown on the native thread that runs it.');
    return { threadId: Number(id), frame: run.frame + depth - run.depth, inlined: run.inlined };
  }

  function noted<T>(nothing: T, read: (values: Variables) => T): T & { note: string | null } {
    let values: Variables | null | undefined;
    try {
      values = variables();
      return values ? { ...read(values), note: null } : { ...nothing, note: NO_VALUES };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return {
        ...nothing,
        note: values ? error.message : `Values are read from the original dump: ${error.message}`,
      };
    }
  }

  return {
    variables: ({ call, expression, path, ...range }) =>
      noted({ total: 0, rows: [] as Variable[] }, (values) =>
        values.list({ call: call && nativeCall(call), expression }, path, range),
      ),
    machineState: (call) =>
      noted<MachineState>({ registers: [], instructions: [] }, (values) =>
        values.machineState(nativeCall(call)),
      ),
    memoryAt: ({ address, lines }) =>
      noted({ rows: [] as MemoryLine[] }, (values) => {
        const start = Number(address);
        const bytes = Number.isSafeInteger(start)
          ? values.bytes(start, LINE_BYTES * Math.min(lines, MAX_LINES))
          : null;
        if (!bytes?.length) throw new InputError(`The dump has no memory at ${address}.`);
        return { rows: memoryLines(start, bytes) };
      }),
    callAt({ frame, thread: given }) {
      const threads = data.rows('threads');
      const callIn = (thread: number): Call[] => {
        const run =
          threads[thread].kind === 'native' ? runs(thread).find(({ index }) => index === frame) : undefined;
        return run ? [{ thread, depth: run.depth }] : [];
      };
      const found = given === undefined ? [...threads.keys()].flatMap(callIn) : callIn(given);
      return found.find(({ thread }) => threads[thread].crashed) ?? (found.length === 1 ? found[0] : null);
    },
  };
}
