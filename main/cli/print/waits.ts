// What blocked threads wait for, and the picture of a deadlock.
import type {
  Deadlock,
  Lock,
  LockName,
  Thread,
  ThreadFilter,
  ThreadGroup,
  TraceQueries,
  Wait,
} from '../../../shared/contract.ts';
import { formatCount, plural } from '../../../shared/text/format.ts';
import { activityOf } from '../../../shared/text/native-states.ts';
import { threadName } from '../../../shared/text/threads.ts';
import { nameCell, placeCell } from './cells.ts';
import { bold, dim, type Line, red } from './text.ts';

const MAX_NAMED = 3;
/** Threads with one stack can wait for different things. This many of a group are asked. */
const MAX_ASKED = 1000;
const MAX_DRAWN = 8;

export function hasWaits(trace: TraceQueries): boolean {
  const info = trace.info();
  return info.hasWaits && info.stages.includes('waits');
}

/** The JSON fields of a thread. `isKnown`: waits were worked out. */
export function waitFields(trace: TraceQueries, thread: number, isKnown: boolean): object {
  const activity = activityOf(trace.thread(thread));
  if (!isKnown) {
    const unknown = {
      waitsFor: null,
      waitsOn: null,
      lockName: null,
      ownerUnknown: null,
      exceptionFrom: null,
    };
    return { activity, ...unknown, deadlocked: null };
  }
  const wait = trace.wait(thread);
  return {
    activity,
    waitsFor: wait?.waitsFor.map(({ id }) => id) ?? [],
    waitsOn: wait?.lock
      ? [{ id: wait.lock.id, type: wait.lock.name }]
      : (wait?.objects.map(({ id, type }) => ({ id, type })) ?? []),
    lockName: wait?.lockName?.phrase ?? null,
    ownerUnknown: wait?.whyUnknown ?? null,
    exceptionFrom: wait?.thrower ?? null,
    deadlocked: trace.isDeadlocked(thread),
  };
}

/** One entry for each different wait among the threads of a group that `filter` gave. Needs the stage `waits`. */
export function* waitLines(trace: TraceQueries, group: ThreadGroup, filter: ThreadFilter): Generator<Line> {
  const query = { ...filter, sameAs: group.threads[0].thread, offset: 0, limit: MAX_ASKED };
  const rows = group.count === 1 ? group.threads : trace.threads(query).rows;
  const waiting = rows.flatMap((thread) => {
    const wait = trace.wait(thread.thread);
    return wait ? [{ thread, wait }] : [];
  });
  const alike = [...Map.groupBy(waiting, ({ wait }) => keyOf(wait)).values()];
  // A deadlock must not be among what is left out.
  const inDeadlock = ([{ wait }]: typeof waiting): number => Number(wait.deadlock !== null);
  alike.sort((left, right) => inDeadlock(right) - inDeadlock(left) || right.length - left.length);

  let unsaid = group.count;
  for (const same of alike.slice(0, MAX_NAMED)) {
    const [{ thread, wait }] = same;
    const who = same.length === group.count ? 'Waiting' : `${namesOf([thread], same.length)}: waiting`;
    yield ['  ', who, ...objectsCell(wait), ...outlook(wait)];
    unsaid -= same.length;
  }
  if (alike.length > 0 && unsaid > 0)
    yield [dim(`  … and ${plural(unsaid, 'other thread')} (--thread ID shows one)`)];
}

function keyOf({ objects, lock, lockName, whyUnknown, waitsFor, deadlock, thrower, isTimed }: Wait): string {
  return JSON.stringify([
    objects.map(({ id }) => id),
    lock,
    // Only its name tells a lock without an address from another.
    lock?.id === null ? [lockName, whyUnknown] : null,
    waitsFor.map(({ id }) => id),
    deadlock === null,
    thrower,
    isTimed,
  ]);
}

function objectsCell({ objects, objectCount, lock, lockName, whyUnknown }: Wait): Line {
  if (whyUnknown !== null && lock?.id === null && !lockName) return [` for a ${lock.name}`];
  const named: Lock[] = lock ? [lock] : objects.slice(0, MAX_NAMED);
  const more = objectCount > named.length ? ` and ${formatCount(objectCount - named.length)} more` : '';
  return [
    ...named.flatMap((object, at) => [
      at === 0 ? ' for ' : ', ',
      ...objectCell(object, at === 0 ? lockName : null),
    ]),
    more,
  ];
}

function objectCell({ name: type, id }: Lock, lockName?: LockName | null): Line {
  const name = lockName?.phrase ?? type;
  return id === null ? [name] : [`${name} `, dim(id)];
}

function outlook(wait: Wait): Line {
  const { waitsFor, deadlock, thrower, whyUnknown, isAbandoned, isTimed } = wait;
  const mark: Line = deadlock === null ? [] : ['  ', red('DEADLOCK')];
  const timeout = isTimed ? ', with a timeout' : '';
  if (whyUnknown !== null) return [`${timeout}; who must act is not known: ${whyUnknown}`];
  if (isAbandoned) return [`${timeout}; its holder is gone`, ...mark];
  if (isTimed) return [`${timeout}; it needs ${namesOf(waitsFor, waitsFor.length)}`];
  if (thrower !== null) return [`; only an exception can end the wait, and one can come from ${thrower}`];
  const who = waitsFor.length > 0 ? `; ${namesOf(waitsFor, waitsFor.length)} must act first` : '';
  return [who || (deadlock === null ? '' : '; nothing can wake it'), ...mark];
}

function namesOf(threads: Thread[], count: number): string {
  const names = threads.slice(0, MAX_NAMED).map(threadName);
  return names.join(', ') + (count > names.length ? ` and ${formatCount(count - names.length)} more` : '');
}

/** The cycle as a loop, and below it the threads that are stuck outside it. */
export function* deadlockPicture({ threads, threadCount, arrows }: Deadlock): Generator<Line> {
  const drawn = threads.slice(0, MAX_DRAWN);
  const cycle = threads.filter(({ inCycle }) => inCycle);
  for (const [at, thread] of drawn.entries()) {
    const { place } = thread;
    const own = arrows.filter(({ from }) => from === thread.thread);
    const next = thread.inCycle ? cycle[(at + 1) % cycle.length] : undefined;
    const arrow = own.find(({ to }) => to === next?.thread) ?? own.at(0);
    const awaited = arrow?.object ?? arrow?.lock;
    const waits: Line = awaited ? ['waits for ', ...objectCell(awaited, arrow?.lockName)] : ['waits'];
    const name: Line = [
      bold(threadName(thread)),
      '  ',
      ...(place ? ['in ', ...nameCell(place), '  ', ...placeCell(place)] : []),
    ];
    if (next) {
      yield [red(at === 0 ? '┌─▶ ' : '│   '), ...name];
      yield [red('│     │ '), ...waits];
      yield [red(thread === cycle.at(-1) ? '└─────┘' : '│     ▼')];
    } else {
      const other = threads.find((one) => one.thread === arrow?.to);
      const end = other
        ? ` ─▶ ${threadName(other)}`
        : arrow?.to === null
          ? arrow.isOwned
            ? `, whose holder ${arrow.lock ? 'is gone' : 'has finished'}`
            : ', which no running thread can reach'
          : '';
      yield ['    ', ...name];
      yield [red('      └ '), ...waits, end];
    }
  }
  if (threadCount > drawn.length) yield [dim(`… and ${plural(threadCount - drawn.length, 'more thread')}`)];
}
