// What Python knows of its threads: their names, and what they wait for.
import { formatAddress } from '../../../../shared/text/format.ts';
import { lazy } from '../../../../shared/util/lazy.ts';
import { JOIN, type NoHolder } from '../../../models/waits.ts';
import { rangeAt } from '../../../target/module.ts';
import type { NativeThread } from '../../../target/target.ts';
import { WORD } from '../../../unwind/shadow/list.ts';
import type { Futex, RuntimeDoing } from '../../../unwind/shadow/stack.ts';
import { attribute } from '../attributes.ts';
import { entriesOf } from '../dicts.ts';
import { localsOf, slotsOf, untagged } from '../frames.ts';
import type { Objects } from '../objects.ts';
import type { PythonProcess } from '../process.ts';
import type { PythonFrame, ThreadState } from '../thread-states.ts';
import { inherits } from '../types.ts';
import { type HeldGil, heldGils } from './gil.ts';
import { lockNameIn } from './lock-names.ts';
import { boundObject, enteredIn } from './with-blocks.ts';

const GIL_NAME = { short: 'GIL', phrase: 'the GIL' };
const JOINS = ['Thread.join', 'Thread._wait_for_tstate_lock'];
/** The calls between a lock's method and the system call keep the lock this near the top of the stack. */
const SEARCHED_STACK_WORDS = 256;
const NAMING_FRAMES = 4;

const callsOf = ({ frames }: ThreadState): PythonFrame[] => frames.filter(({ record }) => record !== null);

/** The function of `threading` that a thread is in, if its innermost is one. */
function threadingCall(state: ThreadState): string | null {
  const record = callsOf(state).at(0)?.record;
  return record?.category === 'runtime' && record.location?.file.endsWith('/threading.py')
    ? record.name
    : null;
}

export class Doings {
  private readonly process: PythonProcess;
  private readonly objects: Objects;
  private readonly gils: HeldGil[];
  private readonly names = new Map<number, string | null>();
  /** By lock. A thread in `Condition.wait` has let go of a lock whose block it is still in. */
  private readonly entered = lazy(() =>
    Map.groupBy(
      this.process.states.flatMap((state) =>
        callsOf(state).flatMap(({ frame }) =>
          enteredIn(this.objects, frame).map((lock) => ({ lock, state })),
        ),
      ),
      ({ lock }) => lock,
    ),
  );

  constructor(process: PythonProcess) {
    const { objects } = process;
    this.process = process;
    this.objects = objects;
    this.gils = heldGils(process).sort((a, b) => a.start - b.start);
    const active = attribute(objects, process.module('threading'), '_active');
    const entries = objects.kindOf(active) === 'dict' ? entriesOf(objects, active) : null;
    for (let at = 0; entries && at < entries.count; at++)
      this.names.set(
        Number(objects.integer(entries.key(at))),
        objects.text(attribute(objects, entries.value(at), '_name')),
      );
  }

  nameOf(state: ThreadState): string | null {
    return this.names.get(this.identOf(state)) ?? null;
  }

  holdsGil(state: ThreadState): boolean {
    return this.gils.some(({ holder }) => holder === state);
  }

  /** Null if the futex is none of Python's. */
  waitOf(state: ThreadState, { address, isTimed }: Futex): RuntimeDoing | null {
    const gil = rangeAt(this.gils, address);
    // It wakes now and then, but only to ask again.
    if (gil && gil.holder !== state)
      return {
        activity: 'gil',
        lock: { name: 'GIL', id: null },
        name: GIL_NAME,
        isTimed: false,
        holder: gil.holder.thread ?? 'unmatched',
      };
    const call = threadingCall(state);
    const joined = call !== null && JOINS.includes(call) ? this.joinedBy(state) : undefined;
    if (joined?.thread) {
      const name = { short: 'join', phrase: 'the end of another thread' };
      return { activity: 'join', lock: JOIN, name, isTimed, holder: joined.thread };
    }
    const lock = this.lockAt(state, address);
    if (lock === undefined) return null;
    const type = this.objects.typeOf(lock);
    const id = formatAddress(lock);
    // It waits on a lock of its own, which `notify` releases. So do `Event`, `Queue`, `Semaphore` and `Future`.
    if (call === 'Condition.wait' && this.localOf(state, 'waiter') === lock)
      return {
        activity: 'condition',
        lock: { name: 'condition', id: null },
        name: null,
        isTimed,
        holder: 'ownerless',
      };
    const own = callsOf(state).filter(({ record }) => record?.category !== 'runtime');
    const frames = (own.length > 0 ? own : callsOf(state)).slice(0, NAMING_FRAMES).map(({ frame }) => frame);
    const isReentrant = inherits(type, '_thread.RLock');
    return {
      activity: 'lock',
      lock: { name: isReentrant ? 'RLock' : 'Lock', id },
      name: lockNameIn(this.objects, frames, lock),
      isTimed,
      holder: isReentrant ? this.ownerOf(lock) : this.holderOf(lock),
    };
  }

  /** What `threading.get_ident` gives. It comes before the kernel's id. */
  private identOf({ address }: ThreadState): number {
    return this.objects.memory.word(address + this.objects.layout.threadId - WORD);
  }

  private localOf(state: ThreadState, wanted: string): number {
    return localsOf(this.objects, callsOf(state)[0].frame).find(({ name }) => name === wanted)?.value ?? 0;
  }

  private joinedBy(state: ThreadState): ThreadState | undefined {
    const ident = Number(
      this.objects.integer(attribute(this.objects, this.localOf(state, 'self'), '_ident')),
    );
    return this.process.states.find((other) => this.identOf(other) === ident);
  }

  /** A lock points at its semaphore, or else a waiter's record on its stack points at the lock. */
  private lockAt(state: ThreadState, futex: number): number | undefined {
    const { objects } = this;
    const { memory, layout } = objects;
    const isLock = (word: number): boolean =>
      ['_thread.lock', '_thread.RLock'].some((name) => inherits(objects.liveTypeOf(word), name));
    const parkedAt = memory.word(futex - WORD) - layout.header;
    if (layout.minor >= 13 && parkedAt > 0 && isLock(parkedAt)) return parkedAt;
    const registers = state.thread?.registers ?? {};
    const words = (start: number, length: number): number[] =>
      Array.from({ length }, (_, at) => memory.word(start + at * WORD));
    const slots = callsOf(state).length > 0 ? slotsOf(objects, callsOf(state)[0].frame) : null;
    return [
      ...(slots ? words(slots.start, slots.capacity).map(untagged) : []),
      ...Object.values(registers),
      ...words(registers[this.process.target.architecture.sp], SEARCHED_STACK_WORDS),
    ]
      .filter((word) => memory.has(word))
      .flatMap((word) => [word, boundObject(objects, word)])
      .find((word) => memory.word(word + layout.header) === futex && isLock(word));
  }

  private ownerOf(lock: number): NativeThread | NoHolder {
    const { states, isWhole, target } = this.process;
    const ident = this.objects.memory.word(lock + this.objects.layout.header + WORD);
    const owner = states.find((state) => this.identOf(state) === ident);
    if (ident === 0 || owner) return owner?.thread ?? 'unread';
    // A thread of C's has a state only while it is in Python.
    return isWhole && states.length >= target.threads.length ? 'gone' : 'unmatched';
  }

  private holderOf(lock: number): NativeThread | NoHolder {
    const inside = (this.entered().get(lock) ?? []).filter(
      ({ state }) => threadingCall(state) !== 'Condition.wait',
    );
    return (inside.length === 1 && inside[0].state.thread) || 'python';
  }
}
