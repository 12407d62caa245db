// The text of faulthandler and of `py-spy dump`.
import type { Dialect, Dump, FramePool } from '../dump.ts';
import { crashOf, FATAL } from './fatal-error.ts';
import { type PythonCall, type PythonProcess, type PythonThread, threadsOf } from './threads.ts';

const HEADING = /^(?:(Current t|T)hread (0x[\da-fA-F]+)(?: \[(.*)\])?|Stack) \(most recent call first\):$/;
const CALL = /^File "(.*)", line (\d{1,9}|\?\?\?) in (.*)$/;
const NATIVE_HEADING = /^Current thread['’]s C stack trace/;
const NATIVE_CALL = /^Binary file "(.*)"(?:, at (\S*)\+(0x[\da-f]+))?/;
const TIMEOUT = /^Timeout \([\d:.]+\)!$/;
/** faulthandler writes no more threads than this, nor frames of one. */
const MOST_WRITTEN = 100;
const MAX_LINES_TO_STACK = 200;

const PROCESS = /^Process (\d+): /;
const VERSION = /^Python v(\d+\.\d+\.\d+)/;
const SPY_HEADING = /^Thread (\d+|0x[\dA-F]+) \(((?:idle|active)(?:\+gil)?)\)(?:: "(.*)")?$/;
const SPY_CALL = /^(\S.*?) \(([^()]+?)(?::(\d{1,9}))?\)$/;
const LOCAL = /^([^\s:]+): (.*)$/;

interface OpenDump {
  tool: 'faulthandler' | 'py-spy';
  version: string | null;
  processes: PythonProcess[];
  ids: Set<string>;
  fatal: string | null;
  current: PythonThread | null;
  /** The current thread's, innermost first. */
  nativeCalls: PythonCall[];
  lacksThreads: boolean;
}

/** Those between the signal's handler and the interpreter's innermost call. */
function faultingCalls(calls: PythonCall[]): PythonCall[] {
  const trampoline = calls.findIndex(({ file }) => /\/lib(?:c|pthread)[.-]/.test(file));
  const interpreter = calls.findIndex(({ name }) => name?.startsWith('_PyEval_EvalFrame'));
  return trampoline < 0 || interpreter < 0 ? [] : calls.slice(trampoline + 1, interpreter);
}

function finish(dump: OpenDump, pool: FramePool): Dump {
  const { tool, version, processes, fatal, current } = dump;
  current?.calls.unshift(...faultingCalls(dump.nativeCalls.slice(0, MOST_WRITTEN)));
  const threads = threadsOf(processes, pool);
  return {
    facts: [`Python thread dump from ${tool}`, ...(version ? [`Python ${version}`] : [])],
    threads,
    crash:
      fatal === null ? null : crashOf(fatal, threads, current ? processes[0].threads.indexOf(current) : -1),
    warnings: [
      dump.lacksThreads && `faulthandler writes only ${MOST_WRITTEN} threads, so the older ones are missing.`,
    ],
  };
}

/** Takes a thread's lines. */
function faulthandlerReader(
  dump: OpenDump,
  thread: PythonThread,
): (line: string, isIndented: boolean) => void {
  let isNative = false;
  return (line, isIndented) => {
    const [call, native] = [CALL.exec(line), NATIVE_CALL.exec(line)];
    isNative ||= NATIVE_HEADING.test(line);
    if (call && !isNative)
      thread.calls.push({ name: call[3], file: call[1], line: Number(call[2]) || 0, locals: [] });
    else if (native && isNative) {
      const name = native.at(2) ?? '';
      const place = name === '' ? { name: null, address: native.at(3) } : { name };
      dump.nativeCalls.push({ ...place, file: native[1], line: null, locals: [] });
    } else if (line === '...' && thread.calls.length >= MOST_WRITTEN && !thread.isCut) thread.isCut = true;
    else if (line === '...' && !isIndented && dump.ids.size >= MOST_WRITTEN) dump.lacksThreads = true;
  };
}

function pySpyReader({ calls }: PythonThread): (line: string) => void {
  let hasLocals = false;
  return (line) => {
    const [local, call] = [LOCAL.exec(line), SPY_CALL.exec(line)];
    if (line === 'Arguments:' || line === 'Locals:') hasLocals = true;
    else if (local) {
      if (hasLocals) calls.at(-1)?.locals.push(`${local[1]} = ${local[2]}`);
    } else if (call && /\.\w|^<|python/i.test(call[2])) {
      const name = /^0x[\da-f]+$/.test(call[1]) ? null : call[1];
      const isPython = /\.py$|^</.test(call[2]);
      calls.push({
        name,
        file: call[2],
        line: call.at(3) ? Number(call[3]) : isPython ? 0 : null,
        locals: [],
      });
      hasLocals = false;
    }
  };
}

export const readPython: Dialect = (begin, pool) => {
  let dump: OpenDump | null = null;
  let take: ((line: string, isIndented: boolean) => void) | null = null;
  /** What was said since the last thread, and how many lines ago. */
  let said: { fatal?: string; pid?: string; version?: string; age: number } | null = null;
  const add = (tool: OpenDump['tool'], thread: PythonThread): OpenDump => {
    const { fatal = null, pid = null, version = null } = said ?? {};
    // With `--subprocesses`, one dump has several processes.
    const isChild = pid !== null && dump?.processes.every((process) => process.pid !== pid);
    if (dump?.tool !== tool || (said ? !isChild : dump.ids.has(thread.id))) {
      const open: OpenDump = {
        tool,
        version,
        fatal,
        processes: [],
        ids: new Set(),
        current: null,
        nativeCalls: [],
        lacksThreads: false,
      };
      begin(() => finish(open, pool));
      dump = open;
    }
    if (isChild || dump.processes.length === 0) dump.processes.push({ pid, threads: [] });
    dump.processes.at(-1)?.threads.push(thread);
    dump.ids.add(thread.id);
    said = null;
    return dump;
  };
  return (line, isIndented) => {
    const heading = HEADING.exec(line) as (string | undefined)[] | null;
    const spied = SPY_HEADING.exec(line);
    const [fatal, pid] = [FATAL.exec(line)?.[1], PROCESS.exec(line)?.[1]];
    if (heading) {
      const [, start, address = '0', name = null] = heading;
      const thread = { id: String(BigInt(address)), name, activity: null, calls: [], isCut: false };
      const own = add('faulthandler', thread);
      if (start !== 'T') own.current = thread;
      take = faulthandlerReader(own, thread);
    } else if (spied) {
      const thread = {
        id: String(BigInt(spied[1])),
        name: spied.at(3) ?? null,
        activity: spied[2],
        calls: [],
        isCut: false,
      };
      add('py-spy', thread);
      take = pySpyReader(thread);
    } else if (fatal !== undefined || pid !== undefined || TIMEOUT.test(line))
      [said, take] = [{ fatal, pid, age: 0 }, null];
    else if (said && ++said.age > MAX_LINES_TO_STACK) said = null;
    else if (said) said.version ??= VERSION.exec(line)?.[1];
    else take?.(line, isIndented);
  };
};
