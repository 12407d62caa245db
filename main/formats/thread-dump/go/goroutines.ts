// Goroutines and their frames, in the words that those of a core get.
import { wholeLine } from '../../../../shared/source/location.ts';
import { STANDARD_FOLDER } from '../../../debuginfo/go/pclntab.ts';
import { plainFrame } from '../../../models/frames.ts';
import type { FrameRecord } from '../../../models/stacks.ts';
import type { LockWait } from '../../../models/waits.ts';
import {
  awaitsGoroutine,
  CREATED_BY,
  GO_STATEMENT,
  MODULE_PATH,
  PLUMBING,
  stateText,
  UNKNOWN_STATE,
} from '../../../runtimes/go/words.ts';
import { type DumpedThread, type FramePool, WHOLE_STACK } from '../dump.ts';

export interface Call {
  /** That of a `go` statement starts with `CREATED_BY`. */
  name: string;
  /** Null for the line that stands for calls that Go left out. */
  file: string | null;
  line: number;
  isInlined: boolean;
}

export interface Goroutine {
  id: string;
  /** Null where the dump gives none. */
  state: string | null;
  minutes: number | null;
  /** The number of the thread that it runs on, where that is printed. */
  m: string | null;
  /** Go found that nothing can wake it. */
  isLeaked: boolean;
  /** The address of the mutex that it waits for. */
  mutex: string | null;
  /** Innermost first. */
  calls: Call[];
  cut: Pick<DumpedThread, 'end' | 'cutReason'> | null;
}

/** The states that the innermost calls imply. Before Go 1.24, several waits are only called `semacquire`. */
const STATES_BY_CALL: [RegExp, string][] = [
  [/^sync\.runtime_SemacquireRWMutexR$/, 'sync.RWMutex.RLock'],
  [/^sync\.runtime_SemacquireRWMutex$/, 'sync.RWMutex.Lock'],
  [/sync\.runtime_SemacquireMutex$/, 'sync.Mutex.Lock'],
  [/^sync\.\(\*WaitGroup\)\.Wait$/, 'sync.WaitGroup.Wait'],
  [/^sync\.runtime_notifyListWait$/, 'sync.Cond.Wait'],
  [/^internal\/poll\.runtime_pollWait$/, 'IO wait'],
  [/^time\.Sleep$/, 'sleep'],
];
const WRITES_DUMP = /^runtime\/(?:pprof\.write(?:Goroutine|RuntimeProfile)|debug\.(?:Print)?Stack)/;

/** A module of the user's can be called `log` too, so the file must agree. */
function isStandard({ name, file }: Call): boolean {
  if (file === null || name === 'panic') return true;
  const inPackage = `${name.replace(CREATED_BY, '').replace(/\..*/, '')}/`;
  const folders = [file, ...file.split('/src/').slice(1)];
  return STANDARD_FOLDER.test(inPackage) && folders.some((folder) => STANDARD_FOLDER.test(folder));
}

export const isWritingDump = ({ calls }: Goroutine): boolean =>
  calls.some(({ name }) => WRITES_DUMP.test(name));

function frameOf(call: Call, standsIn: boolean, pool: FramePool): FrameRecord {
  const { name, file, line, isInlined } = call;
  return pool.get(`${name} ${file} ${line} ${isInlined} ${standsIn}`, () => {
    const isStatement = name.startsWith(CREATED_BY);
    const isShown =
      !isStandard(call) || (standsIn && file !== null && name !== 'panic' && !PLUMBING.test(name));
    return plainFrame(name, {
      name: name.replace(MODULE_PATH, ''),
      kind: 'goroutine',
      category: isShown && !isStatement ? 'frame' : 'runtime',
      location: file !== null && line > 0 ? wholeLine(file, line) : null,
      type: isStatement ? GO_STATEMENT : null,
      inlined: isInlined,
    });
  });
}

function stateOf({ state, calls }: Goroutine): string {
  if (state !== null && state !== 'semacquire') return state;
  const innermost = calls.filter(({ name }) => !name.startsWith('runtime.')).slice(0, 2);
  const implied = STATES_BY_CALL.find(([call]) => innermost.some(({ name }) => call.test(name)));
  return implied?.[1] ?? state ?? UNKNOWN_STATE;
}

function waitOf({ mutex, isLeaked }: Goroutine, state: string, isAllAsleep: boolean): LockWait | null {
  const isFinal = isLeaked || state.endsWith('(nil chan)') || (isAllAsleep && awaitsGoroutine(state));
  const isOnMutex = mutex !== null && state.includes('Mutex');
  if (!isFinal && !isOnMutex) return null;
  const name = state.startsWith('chan') ? 'channel' : (/^sync\.(\w+)/.exec(state)?.[1] ?? state);
  return {
    kind: 'variable',
    lock: { name, id: isOnMutex ? mutex : null },
    holder: null,
    ...(isFinal && { isFinal }),
  };
}

/** `isAllAsleep`: the runtime found that no goroutine can run again. */
export function threadOf(goroutine: Goroutine, isAllAsleep: boolean, pool: FramePool): DumpedThread {
  const { id, calls, minutes, cut } = goroutine;
  const state = stateOf(goroutine);
  const hasOwn = calls.some((call) => !call.name.startsWith(CREATED_BY) && !isStandard(call));
  const isSystem =
    !hasOwn &&
    calls.length > 0 &&
    calls.every(({ name }) => /^(?:created by )?(?:runtime|unique)\./.test(name));
  return {
    kind: 'goroutine',
    id,
    label: null,
    state,
    stateText: isWritingDump(goroutine) ? 'writing this dump' : stateText(state),
    crashed: false,
    ...(cut ?? WHOLE_STACK),
    // Where the program has no frame, a package such as `net/http` says what a goroutine does.
    frames: calls.map((call) => frameOf(call, !hasOwn, pool)),
    idle: isSystem || isWritingDump(goroutine),
    lockWait: isSystem ? null : waitOf(goroutine, state, isAllAsleep),
    ...(minutes !== null && { waitedMinutes: minutes }),
  };
}
