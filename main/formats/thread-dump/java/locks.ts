// Who holds what, and who waits for it. Android and HotSpot say that in nearly the same words.
import type { FrameRecord } from '../../../models/stacks.ts';
import type { LockWait } from '../../../models/waits.ts';
import type { FramePool } from '../dump.ts';
import { frameOf } from './frames.ts';

export interface JavaThread {
  name: string;
  /** The runtime's own number, by which a lock names its holder. Null if the runtime does not manage it. */
  number: string | null;
  state: string | null;
  /** Innermost first. */
  frames: { line: string; locks: Lock[] }[];
  /** The ids of the `java.util.concurrent` locks that it holds, where the dump lists them. */
  owned?: string[];
}

export interface Lock {
  verb: keyof typeof VERBS;
  object: { id: string; name: string } | null;
  /** A thread's `number`. */
  holder: string | null;
}

/** With what a frame says of each. What `sleep` sleeps on is its own affair. */
const VERBS = {
  locked: 'holds',
  'waiting to lock': 'waits to lock',
  'waiting to re-lock in wait()': 'waits to lock',
  'waiting on the Class initialization monitor for': 'waits for the initialization of',
  'waiting on': 'waits to be notified on',
  'sleeping on': null,
  'parking to wait for': 'waits to lock',
};
const PARKING = 'parking to wait for';
const INITIALIZATION = 'waiting on the Class initialization monitor for';

const LOCK = new RegExp(`^- (${Object.keys(VERBS).join('|').replace('()', '\\(\\)')}) +(.*)$`);
/** Dalvik may leave out the class. */
const BY_ADDRESS = /^<(?:@addr=)?(0x[0-9a-f]+)>(?: \(a ([^)]*)\))?/;
/** `Thread.dump_to_file` gives an identity hash. */
const BY_HASH = /^<([^\s@]+)@([0-9a-f]+)>/;
const HOLDER = /(?:\bheld by (?:thread |threadid=|tid=)|, owner #)(\d+)/;
/** Threads also park on conditions, latches and futures, which nobody holds. */
const EXCLUSIVE = /^java\.util\.concurrent\.locks\.ReentrantLock\$/;

function objectOf(text: string): Lock['object'] {
  const [address, hash] = [BY_ADDRESS.exec(text), BY_HASH.exec(text)];
  if (address) return { id: address[1], name: address.at(2) ?? 'object' };
  return hash && { id: `0x${hash[2]}`, name: hash[1] };
}

/** Null unless the line is about a lock. */
export function lockOf(line: string): Lock | null {
  const [, verb, rest = ''] = LOCK.exec(line) ?? [];
  if (!verb) return null;
  const object = verb === INITIALIZATION ? { id: '', name: rest.split(' ')[0] } : objectOf(rest);
  return { verb: verb as Lock['verb'], object, holder: HOLDER.exec(rest)?.[1] ?? null };
}

const locksOf = ({ frames }: JavaThread): Lock[] => frames.flatMap(({ locks }) => locks);

/** A monitor is listed as locked even while `wait` or `sleep` has given it up, or is getting it back. */
function givenUp(thread: JavaThread): Set<string | undefined> {
  return new Set(
    locksOf(thread).flatMap(({ verb, object }) => (verb === 'locked' ? [] : (object?.id ?? []))),
  );
}

/** Before Java 8, a thread that takes its monitor back after `wait` differs only in its state. */
export const wantedBy = (thread: JavaThread): Lock | undefined =>
  locksOf(thread).find(
    ({ verb }) =>
      verb !== 'locked' && verb !== 'sleeping on' && (verb !== 'waiting on' || thread.state === 'BLOCKED'),
  );

export function framesOf(thread: JavaThread, pool: FramePool): FrameRecord[] {
  const released = givenUp(thread);
  const detailOf = ({ verb, object }: Lock): string[] => {
    if (!object || !VERBS[verb] || (verb === 'locked' && released.has(object.id))) return [];
    if (verb === PARKING && !EXCLUSIVE.test(object.name)) return [];
    return [`${VERBS[verb]} ${object.name} ${object.id}`.trim()];
  };
  return thread.frames.map(({ line, locks }) =>
    pool.withDetails(line.replace(/^(?:native: +)?#\d+/, ''), locks.flatMap(detailOf), () => frameOf(line)),
  );
}

const initializing = (className: string): string => `${className}.<clinit>`;

/** By a lock's id, or by the initializer that a thread is in. Null where two threads claim one. */
function holdersAmong(threads: JavaThread[]): Map<string | undefined, number | null> {
  const holders = new Map<string | undefined, number | null>();
  threads.forEach((thread, index) => {
    const released = givenUp(thread);
    const monitors = locksOf(thread).flatMap(({ verb, object }) =>
      verb === 'locked' && object && !released.has(object.id) ? object.id : [],
    );
    const initializers = thread.frames.flatMap(({ line }) =>
      line.includes('.<clinit>') ? frameOf(line).fullName : [],
    );
    for (const id of new Set([...monitors, ...initializers, ...(thread.owned ?? [])]))
      holders.set(id, holders.has(id) ? null : index);
  });
  return holders;
}

/** One for each thread of a process. Holders are numbered from `firstThread`. */
export function lockWaitsOf(threads: JavaThread[], firstThread = 0): (LockWait | null)[] {
  const byNumber = new Map(threads.map(({ number }, index) => [number, index]));
  const holders = holdersAmong(threads);
  return threads.map((thread, index): LockWait | null => {
    const { verb, object, holder: named = null } = wantedBy(thread) ?? {};
    if (!verb && thread.state !== 'BLOCKED') return null;
    const key = verb === INITIALIZATION && object ? initializing(object.name) : object?.id;
    const found = (named === null ? undefined : byNumber.get(named)) ?? holders.get(key) ?? null;
    // Threads are not all stopped at one instant, so one may have just got what it waited for.
    const holder = found === null || found === index ? null : firstThread + found;
    if (!object)
      return verb === PARKING
        ? null
        : { kind: 'monitor', lock: { name: 'an unknown object', id: null }, holder };
    if (verb === INITIALIZATION)
      return { kind: 'initialization', lock: { name: initializing(object.name), id: null }, holder };
    if (verb !== PARKING) return { kind: 'monitor', lock: object, holder };
    if (holder === null && !EXCLUSIVE.test(object.name)) return null;
    const lock = {
      id: object.id,
      name: object.name.replace(/^java\.util\.concurrent\.locks\.|\$\w*Sync$/g, ''),
    };
    const isTimed = thread.state === 'TIMED_WAITING';
    if (holder !== null && !isTimed) return { kind: 'lock', lock, holder };
    const name = { short: lock.name, phrase: `the ${lock.name}` };
    return {
      kind: 'lock',
      lock,
      holder,
      native: { name, isTimed, noHolder: holder === null ? 'unlisted' : null },
    };
  });
}
