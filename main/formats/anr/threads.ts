import { IntList } from '../../models/columns.ts';
import { Interner } from '../../models/interning.ts';
import { type FrameRecord, StackBuilder, type ThreadDump, type ThreadRecord } from '../../models/stacks.ts';
import type { LockWait } from '../../models/waits.ts';
import { frameOf } from './frames.ts';
import type { DumpedProcess, DumpedThread, Lock } from './parse.ts';

/** By ART's names and Dalvik's. */
const STATE_TEXTS = new Map(
  Object.entries({
    runnable: 'runnable',
    running: 'runnable',
    native: 'in native code',
    blocked: 'waiting for a monitor',
    monitor: 'waiting for a monitor',
    waiting: 'waiting',
    wait: 'waiting',
    timedwaiting: 'waiting with a timeout',
    timed_wait: 'waiting with a timeout',
    sleeping: 'sleeping',
    suspended: 'suspended',
    starting: 'starting',
    initializing: 'starting',
    terminated: 'finished',
    zombie: 'finished',
    vmwait: 'waiting inside the runtime',
    unknown: 'in no recorded state',
  }),
);

const VERBS: Record<Lock['verb'], string> = {
  locked: 'holds',
  'waiting to lock': 'waits to lock',
  'waiting on': 'waits to be notified on',
  'sleeping on': 'sleeps on',
};

/** ART lists a monitor as locked even while `wait` or `sleep` has given it up. */
function givenUp(locks: Lock[]): Set<string | undefined> {
  const waited = locks.filter(({ verb }) => verb === 'waiting on' || verb === 'sleeping on');
  return new Set(waited.flatMap(({ object }) => object?.id ?? []));
}

function detailsOf(locks: Lock[], released: Set<string | undefined>): string[] {
  return locks.flatMap(({ verb, object }) => {
    // What `sleep` sleeps on is its own affair.
    if (!object || verb === 'sleeping on' || (verb === 'locked' && released.has(object.id))) return [];
    return [`${VERBS[verb]} ${object.name} ${object.id}`];
  });
}

function endingOf({ isCut, isBare }: DumpedThread): Pick<ThreadRecord, 'end' | 'cutReason'> {
  if (isCut) return { end: 'truncated', cutReason: 'the text stops before the end of its process' };
  if (isBare) return { end: 'not-recorded', cutReason: 'the text has only its heading' };
  return { end: 'complete', cutReason: null };
}

/** Tells apart the threads of several processes, and of several dumps of one. */
function suffixes(processes: DumpedProcess[]): string[] {
  const nameOf = ({ name, id }: DumpedProcess, at: number): string => name ?? `process ${id ?? at + 1}`;
  const byName = Map.groupBy(processes, nameOf);
  return processes.map((process, at) => {
    const name = nameOf(process, at);
    const time = byName.get(name)?.length === 1 ? undefined : /\d\d:\d\d:\d\d/.exec(process.time ?? '')?.[0];
    return processes.length === 1 ? '' : ` (${name}${time ? ` at ${time}` : ''})`;
  });
}

export function threadsOf(processes: DumpedProcess[]): ThreadDump {
  const frames = new Interner<string, FrameRecord>();
  const stacks = new StackBuilder();
  const threads: ThreadRecord[] = [];
  const suffix = suffixes(processes);
  const absentHolders: string[] = [];

  processes.forEach((process, at) => {
    const firstThread = threads.length;
    const byNumber = new Map(process.threads.map(({ number }, index) => [number, firstThread + index]));
    const holders = new Map<string | undefined, number>();
    const details = process.threads.map((thread, index) => {
      const locks = thread.frames.flatMap((frame) => frame.locks);
      const released = givenUp(locks);
      for (const { verb, object } of locks)
        if (verb === 'locked' && object && !released.has(object.id))
          holders.set(object.id, firstThread + index);
      return thread.frames.map((frame) => detailsOf(frame.locks, released));
    });
    const waitOf = (thread: DumpedThread, index: number): LockWait | null => {
      const wanted = thread.frames
        .flatMap(({ locks }) => locks)
        .find(({ verb }) => verb === 'waiting to lock');
      if (!wanted) return null;
      const holder =
        (wanted.holder === null ? undefined : byNumber.get(wanted.holder)) ?? holders.get(wanted.object?.id);
      if (holder === undefined && wanted.holder !== null) absentHolders.push(`tid=${wanted.holder}`);
      return {
        kind: 'monitor',
        lock: wanted.object ?? { name: 'an unknown object', id: null },
        // Threads are not all stopped at one instant, so one may have just got what it waited for.
        holder: holder === undefined || holder === firstThread + index ? null : holder,
      };
    };

    process.threads.forEach((thread, index) => {
      const own = new IntList();
      thread.frames.forEach(({ line }, depth) => {
        const said = details[index][depth];
        const key = [line.replace(/^(?:native: +)?#\d+/, ''), ...said].join('\n');
        own.push(frames.intern(key, () => ({ ...frameOf(line), details: said.length > 0 ? said : null })));
      });
      const state = thread.state ?? (thread.number === null ? 'Native' : 'Unknown');
      const lockWait = waitOf(thread, index);
      const isProgram = (frame: number): boolean => frames.values[frame].category !== 'runtime';
      threads.push({
        kind: thread.number === null ? 'native' : 'java',
        id: thread.kernelId ?? thread.number ?? String(threads.length + 1),
        label: thread.name + suffix[at],
        state,
        stateText: STATE_TEXTS.get(state.toLowerCase()) ?? `inside the runtime (${state})`,
        crashed: false,
        ...endingOf(thread),
        depth: own.length,
        stack: stacks.intern(own),
        address: 0,
        idle: thread.number !== '1' && !lockWait && !own.toColumn().some(isProgram),
        lockWait,
      });
    });
  });
  const isCut = threads.some(({ end }) => end === 'truncated');
  const warnings = [
    isCut && 'The dump stops in the middle of a process, so threads may be missing.',
    absentHolders.length > 0 &&
      `A thread waits for a lock whose holder (${absentHolders[0]}) is not in the text, so a deadlock cannot be ruled out. Copy all of the threads.`,
  ].flatMap((message) => (message ? [{ message }] : []));
  return { frames: frames.values, stacks: stacks.build(), threads, crash: null, modules: [], warnings };
}
