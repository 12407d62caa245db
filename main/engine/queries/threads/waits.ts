import type { Deadlock, Lock, Reachers, TraceQueries } from '../../../../shared/contract.ts';
import { throwerText } from '../../../../shared/text/threads.ts';
import { lazy } from '../../../../shared/util/lazy.ts';
import { ReacherSearch, waitKey } from '../../../analysis/deadlocks.ts';
import { whyUnknown } from '../../../analysis/lock-waits.ts';
import { unknownWaits } from '../../../analysis/unknown-waits.ts';
import { isBehind, type ThreadWait } from '../../../models/results.ts';
import type { WaitRecord } from '../../../models/waits.ts';
import { RUNTIME_RULES } from '../../../runtimes/runtimes.ts';
import type { FieldWords } from '../../derived/field-words.ts';
import { waitRecords } from '../../derived/wait-records.ts';
import type { TraceData } from '../../trace-data.ts';
import { objectAt } from '../heap/objects.ts';
import { placeOf, threadAt } from './threads.ts';

const MAX_LISTED = 50;
const MAX_SHARED_PARTS = 5;

type FullWait = ThreadWait & { record: WaitRecord };

export function waitQueries(
  data: TraceData,
  words: FieldWords,
): Pick<TraceQueries, 'wait' | 'isDeadlocked' | 'reachers' | 'sharers' | 'deadlock'> {
  const records = lazy(() => waitRecords(data));
  const index = lazy(
    () =>
      new Map(
        data.rows('threadWaits').map((wait, row) => [wait.thread, { ...wait, record: records()[row] }]),
      ),
  );
  // Asking before the stage is stored must not fix an empty answer for good.
  const waitOf = (thread: number): FullWait | undefined =>
    data.rows('threadWaits').length > 0 ? index().get(thread) : undefined;
  const threadOf = lazy(
    () => new Map(Array.from(data.column('threadObject'), (object, thread) => [object, thread])),
  );
  const search = lazy(() => new ReacherSearch(data.referrers(), (object) => threadOf().has(object)));

  const unknown = lazy(() =>
    unknownWaits(
      data.rows('threads'),
      records(),
      data.rows('threadWaits'),
      data.rows('heap').at(0)?.isComplete ?? false,
      RUNTIME_RULES,
    ),
  );

  const lockOf = (thread: number): Lock | null => data.rows('threads')[thread].lockWait?.lock ?? null;

  /** The cycle in its order, then the rest. */
  function ordered(members: FullWait[]): FullWait[] {
    const cycle = new Set<FullWait>();
    for (let next = members.find(({ inCycle }) => inCycle); next && !cycle.has(next);) {
      cycle.add(next);
      next = next.waitsFor.map(waitOf).find((other) => other?.inCycle);
    }
    const isCause = (wait: FullWait): number => Number(!isBehind(wait));
    return [...new Set([...cycle, ...members.toSorted((a, b) => isCause(b) - isCause(a))])];
  }

  function reachersAmong(roots: number[], isWanted: (thread: number) => boolean): Reachers {
    const threads = roots
      .flatMap((root) => threadOf().get(root) ?? [])
      .filter(isWanted)
      .sort((a, b) => a - b);
    const others = roots.filter((root) => !threadOf().has(root)).map((root) => data.siteOf(root).name);
    return {
      threads: threads.slice(0, MAX_LISTED).map((other) => ({
        ...threadAt(data, other),
        deadlocked: (waitOf(other)?.deadlock ?? null) !== null,
        isBehind: isBehind(waitOf(other)),
      })),
      threadCount: threads.length,
      others: [...new Set(others)],
    };
  }

  return {
    wait(thread) {
      const wait = waitOf(thread);
      if (!wait) return null;
      const { objects } = wait.record;
      const { lockWait } = data.rows('threads')[thread];
      return {
        objects: objects.slice(0, MAX_LISTED).map((object) => objectAt(data, object)),
        objectCount: objects.length,
        lock: lockOf(thread),
        lockName: words.lockName(wait.lockName ?? null, objects.at(0)),
        thrower: typeof wait.thrower === 'number' ? throwerText(data.rows('threads')[wait.thrower]) : null,
        waitsFor: wait.waitsFor.map((other) => threadAt(data, other)),
        deadlock: wait.deadlock,
        whyUnknown: whyUnknown(lockWait),
        isAbandoned: lockWait?.native?.noHolder === 'gone',
        isTimed: lockWait?.native?.isTimed ?? false,
      };
    },
    isDeadlocked(thread) {
      if ((waitOf(thread)?.deadlock ?? null) !== null) return true;
      return unknown().has(thread) ? null : false;
    },
    reachers(thread) {
      const record = waitOf(thread)?.record;
      const roots = record?.objects.length ? search().rootsReaching(record.objects) : [];
      const key = record && waitKey(record);
      return reachersAmong(roots, (other) => {
        const wait = waitOf(other);
        return !wait || waitKey(wait.record) !== key;
      });
    },
    sharers() {
      const groups = data.rows('retainedGroups');
      const parts = data
        .rows('groupSites')
        .filter(({ group }) => groups[groups[group].parent]?.role === 'shared')
        .sort((a, b) => groups[b.group].total - groups[a.group].total)
        .slice(0, MAX_SHARED_PARTS);
      return reachersAmong(search().rootsReaching(parts.map(({ example }) => example)), () => true);
    },
    deadlock(number): Deadlock {
      const members = [...index().values()].filter(({ deadlock }) => deadlock === number);
      const shown = ordered(members).slice(0, MAX_LISTED);
      const isShown = new Set(shown.map(({ thread }) => thread));
      return {
        threads: shown.map(({ thread, inCycle }) => ({
          ...threadAt(data, thread),
          inCycle,
          place: placeOf(data, data.rows('threads')[thread].stack),
        })),
        threadCount: members.length,
        arrows: shown.flatMap(({ thread, waitsFor, record, lockName = null }) => {
          const object = record.objects.length > 0 ? objectAt(data, record.objects[0]) : null;
          const targets = waitsFor.length > 0 ? waitsFor.filter((other) => isShown.has(other)) : [null];
          return targets.map((to) => ({
            from: thread,
            object,
            lock: lockOf(thread),
            lockName: words.lockName(lockName, record.objects.at(0)),
            to,
            isOwned: record.kind === 'lock',
          }));
        }),
      };
    },
  };
}
