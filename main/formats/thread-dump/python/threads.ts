// Python's threads and frames, in the words that those of a core get.
import { wholeLine } from '../../../../shared/source/location.ts';
import { baseName } from '../../../../shared/text/format.ts';
import { NO_STATE } from '../../../../shared/text/threads.ts';
import { plainFrame } from '../../../models/frames.ts';
import type { FrameRecord } from '../../../models/stacks.ts';
import { STANDARD_LIBRARY } from '../../../runtimes/cpython/library-files.ts';
import { type DumpedThread, type FramePool, isOwn, WHOLE_STACK } from '../dump.ts';

export interface PythonCall {
  name: string | null;
  /** Its source file, or the library of a native frame. */
  file: string;
  /** Null for a native frame. */
  line: number | null;
  address?: string;
  /** `name = value` */
  locals: string[];
}

export interface PythonThread {
  id: string;
  name: string | null;
  /** py-spy's word, such as `active+gil`. faulthandler has none. */
  activity: string | null;
  /** Innermost first. */
  calls: PythonCall[];
  isCut: boolean;
}

/** py-spy shortens paths, so the standard library is told by the modules in which threads start and wait. */
const SHORT_STANDARD =
  /^(?:(?:threading|queue|selectors|socket|socketserver|ssl|subprocess|runpy|contextlib)\.py$|(?:asyncio|concurrent\/futures|multiprocessing|logging|http|urllib|ctypes)\/\w+\.py$)|[\\/]Python3\d+[\\/]Lib[\\/](?!site-packages)/;
const INTERPRETER = /^(?:(?:lib)?python|lib(?:c|m|ffi|pthread)[.-]|ld-)/;
const C_SOURCE = /\.(?:[ch]|cc|cpp|rs|S)$/;

const STATES = new Map(
  Object.entries({
    'active+gil': 'running with the GIL',
    active: 'running without the GIL',
    'idle+gil': 'waiting while holding the GIL',
    idle: 'waiting',
  }),
);

function newFrame({ name, file, line, address }: PythonCall): FrameRecord {
  const location = line !== null && line > 0 ? wholeLine(file, line) : null;
  if (line !== null && !C_SOURCE.test(file)) {
    const isStandard = STANDARD_LIBRARY.test(file) || SHORT_STANDARD.test(file);
    return plainFrame(name ?? '(unknown)', {
      category: isStandard ? 'runtime' : 'frame',
      module: 'Python',
      location,
    });
  }
  const module = location ? null : baseName(file);
  // With a line, the library is not named, so it may as well be the interpreter.
  const isRuntime = module === null || INTERPRETER.test(module) || file.includes('/lib-dynload/');
  return plainFrame(name ?? (address ? `${module}+${address}` : `(in ${module})`), {
    kind: 'native',
    function: name,
    category: isRuntime ? 'runtime' : 'frame',
    module,
    location,
    address: address ?? null,
  });
}

/** `suffix` tells apart the threads of several processes. */
function threadOf(thread: PythonThread, pool: FramePool, suffix = ''): DumpedThread {
  const { id, name, activity, calls, isCut } = thread;
  const frames = calls.map((call) =>
    pool.withDetails([call.name, call.file, call.line, call.address].join('\t'), call.locals, () =>
      newFrame(call),
    ),
  );
  return {
    kind: 'python',
    id,
    label: `${name ?? (suffix && id)}${suffix}` || null,
    state: activity ?? 'unknown',
    stateText: STATES.get(activity ?? '') ?? NO_STATE,
    crashed: false,
    ...(isCut
      ? { end: 'truncated', cutReason: 'faulthandler writes only the innermost frames' }
      : WHOLE_STACK),
    frames,
    idle: !frames.some(isOwn),
  };
}

export interface PythonProcess {
  pid: string | null;
  threads: PythonThread[];
}

export const threadsOf = (processes: PythonProcess[], pool: FramePool): DumpedThread[] =>
  processes.flatMap(({ pid, threads }) =>
    threads.map((thread) => threadOf(thread, pool, processes.length > 1 ? ` (process ${pid})` : '')),
  );
