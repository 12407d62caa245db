import type { Frame, Thread, ThreadFilter, ThreadQueries } from '../../../../shared/contract.ts';
import { callDepths, type FoldedRow, foldRecursion } from '../../../../shared/text/recursion.ts';
import { placedName, threadMatcher } from '../../../../shared/text/threads.ts';
import { isCrashGuessed, stackPlace } from '../../../analysis/stack-places.ts';
import { gathered } from '../../../models/columns.ts';
import { isInterpreted } from '../../../models/frames.ts';
import { ROOT } from '../../../models/heap.ts';
import { memoize } from '../../../models/memoize.ts';
import { isBehind, type ThreadWait } from '../../../models/results.ts';
import { NO_STACK } from '../../../models/stacks.ts';
import type { TraceData } from '../../trace-data.ts';
import { pageOf } from '../common.ts';

const THREADS_SHOWN_IN_GROUP = 8;

export function matchingThreads(data: TraceData, { state, text, only }: ThreadFilter): number[] {
  const [matches, allowed] = [threadMatcher(text), only && new Set(only)];
  return data.rows('threads').flatMap((thread, index) => {
    const isInState = state === undefined || thread.state === state || thread.stateText === state;
    return isInState && matches(thread) && allowed?.has(index) !== false ? [index] : [];
  });
}

export function threadAt(data: TraceData, thread: number): Thread {
  const { kind, id, label, state, stateText, crashed, end, cutReason, depth } = data.rows('threads')[thread];
  return { thread, kind, id, label, state, stateText, crashed, end, cutReason, depth };
}

function frameOf(data: TraceData, frame: number, repeat: number): Frame {
  const record = data.rows('frames')[frame];
  return { ...record, name: placedName(record), frame, repeat };
}

function frameAt(data: TraceData, entry: number): Frame {
  return frameOf(data, data.column('stackFrame')[entry], data.column('stackRepeat')[entry]);
}

/** The frame that stands for a stack. */
export function placeOf(data: TraceData, stack: number): Frame | null {
  const place = stackPlace(data.stacks(), data.rows('frames'), stack);
  if (!place) return null;
  const name =
    placedName(place.frame) + (place.isGuess ? ' (a guess)' : place.role === 'handler' ? ' (handler)' : '');
  return { ...frameAt(data, place.entry), ...place.frame, name };
}

/** A crashed thread stands where the crash is blamed: a handler may lie inside that frame, and smashed words outside it. */
function threadPlace(data: TraceData, thread: number): Frame | null {
  const crash = data.rows('crashes').at(0);
  const place = placeOf(data, data.rows('threads')[thread].stack);
  if (crash?.thread !== thread || crash.frame === null || crash.frame === place?.frame) return place;
  const blamed = frameOf(data, crash.frame, 1);
  const isGuess = isCrashGuessed(data.stacks(), data.rows('frames'), data.rows('threads'), crash);
  return { ...blamed, name: blamed.name + (isGuess ? ' (a guess)' : '') };
}

function entriesOf(data: TraceData, stack: number): Int32Array {
  const parent = data.column('stackParent');
  let depth = 0;
  for (let entry = stack; entry !== NO_STACK; entry = parent[entry]) depth++;
  const entries = new Int32Array(depth);
  for (let entry = stack, at = 0; at < depth; entry = parent[entry]) entries[at++] = entry;
  return entries;
}

export function stackColumns(data: TraceData, stack: number): { frame: Int32Array; repeat: Int32Array } {
  const own = entriesOf(data, stack);
  return {
    frame: gathered(data.column('stackFrame'), own),
    repeat: gathered(data.column('stackRepeat'), own),
  };
}

export function interpretedRows(data: TraceData, thread: number): number[] | null {
  const [frames, { stack, crashed }] = [data.rows('frames'), data.rows('threads')[thread]];
  const { frame } = stackColumns(data, stack);
  const first = frame.findIndex((own) => isInterpreted(frames[own]));
  if (first < 0) return null;
  return [...frame.keys()].filter((row) => frames[frame[row]].kind !== 'native' || (crashed && row < first));
}

/** Lower comes first. */
function groupRank(data: TraceData, thread: number, isDeadlocked: boolean, areBehind: boolean): number {
  const { crashed, idle, depth, stack } = data.rows('threads')[thread];
  const order = [
    crashed,
    isDeadlocked && !areBehind,
    isDeadlocked,
    !idle && placeOf(data, stack)?.location,
    !idle && depth > 0,
    !idle,
    true,
  ];
  return order.findIndex(Boolean);
}

export function threadQueries(data: TraceData): ThreadQueries {
  const frameNumbered = (frame: number): Frame => frameOf(data, frame, 1);
  const groupKey = (thread: number): string => {
    const { stack, stateText, crashed, cutReason } = data.rows('threads')[thread];
    return `${stack} ${stateText} ${crashed} ${cutReason}`;
  };
  // `isKnown` is part of the key, so that an order from before that stage was stored does not last.
  const hasWaits = (): boolean => data.rows('threadWaits').length > 0;
  const deadlocked = memoize(
    1,
    (isKnown: boolean) =>
      new Map(
        (isKnown ? data.rows('threadWaits') : [])
          .filter(({ deadlock }) => deadlock !== null)
          .map((wait) => [wait.thread, wait]),
      ),
  );
  const deadlockedFirst = (members: number[], stuck: Map<number, ThreadWait>): number[] =>
    members.toSorted((a, b) => Number(stuck.has(b)) - Number(stuck.has(a)));
  const selected = memoize(
    2,
    ({ sameAs, isKnown, ...filter }: ThreadFilter & { sameAs?: number; isKnown: boolean }) => {
      const all = matchingThreads(data, filter);
      if (sameAs === undefined) return all;
      return deadlockedFirst(
        all.filter((thread) => groupKey(thread) === groupKey(sameAs)),
        deadlocked(isKnown),
      );
    },
  );
  const groups = memoize(2, ({ isKnown, ...filter }: ThreadFilter & { isKnown: boolean }) => {
    const stuck = deadlocked(isKnown);
    return [...Map.groupBy(matchingThreads(data, filter), groupKey).values()]
      .map((members) => {
        const waits = members.flatMap((thread) => stuck.get(thread) ?? []);
        const areBehind = waits.length > 0 && waits.every(isBehind);
        return {
          members: deadlockedFirst(members, stuck),
          stuck: waits.length,
          areBehind,
          rank: groupRank(data, members[0], waits.length > 0, areBehind),
        };
      })
      .sort((a, b) => a.rank - b.rank || b.members.length - a.members.length);
  });
  const entries = memoize(2, (stack: number) => entriesOf(data, stack));
  const depths = memoize(2, (stack: number) => callDepths(stackColumns(data, stack).repeat));
  const folded = memoize(2, ({ thread, withNative }: { thread: number; withNative: boolean }) => [
    ...foldRecursion(
      stackColumns(data, data.rows('threads')[thread].stack),
      withNative ? null : interpretedRows(data, thread),
    ),
  ]);

  return {
    threads: ({ state, text, sameAs, ...range }) =>
      pageOf(selected({ state, text, sameAs, isKnown: hasWaits() }), range, (thread: number) =>
        threadAt(data, thread),
      ),
    threadGroups: ({ state, text, ...range }) =>
      pageOf(
        groups({ state, text, isKnown: hasWaits() }),
        range,
        ({ members, stuck, areBehind }: { members: number[]; stuck: number; areBehind: boolean }) => ({
          count: members.length,
          deadlocked: stuck,
          areBehind,
          threads: members.slice(0, THREADS_SHOWN_IN_GROUP).map((thread) => threadAt(data, thread)),
          place: threadPlace(data, members[0]),
        }),
      ),
    thread(thread) {
      const object = data.rows('sites').length > 0 ? data.cell('threadObject', thread) : ROOT;
      return { ...threadAt(data, thread), object: object === ROOT ? null : object };
    },
    frames: ({ thread, ...range }) =>
      pageOf(entries(data.rows('threads')[thread].stack), range, (entry: number) => frameAt(data, entry)),
    foldedFrames({ thread, withNative = false, ...range }) {
      const { stack } = data.rows('threads')[thread];
      const own = entries(stack);
      return pageOf(folded({ thread, withNative }), range, ({ index, cycle }: FoldedRow) => ({
        ...frameAt(data, own[index]),
        cycle,
        depth: depths(stack)[index],
      }));
    },
    interpretedRows: (thread) => interpretedRows(data, thread),
    frameColumns: (thread) => stackColumns(data, data.rows('threads')[thread].stack),
    frame: frameNumbered,
    crash() {
      const crash = data.rows('crashes').at(0);
      if (!crash) return null;
      const { thread, frame, through } = crash;
      return {
        ...crash,
        thread: thread === null ? null : threadAt(data, thread),
        frame: frame === null ? null : frameNumbered(frame),
        through: through === null ? null : frameNumbered(through),
        isGuess: isCrashGuessed(data.stacks(), data.rows('frames'), data.rows('threads'), crash),
      };
    },
    modules: () => data.rows('modules'),
  };
}
