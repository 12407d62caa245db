// Which waiting threads can ever run again. A thread can if one that can run reaches what it waits for,
// or throws to it. Holding a thread's id gives no access to its stack, so the search never enters other threads.
import { IntList } from '../models/columns.ts';
import { type Graph, ROOT } from '../models/heap.ts';
import { referrerAt, referrerCount, type Referrers } from '../models/referrers.ts';
import type { WaitRecord } from '../models/waits.ts';

/** `stuck`: its owners never run, though others reach its objects. `unreachable`: nothing can wake it. */
export type Fate = 'wakeable' | 'stuck' | 'unreachable';

/** What decides who can throw to whom. Threads are given by their objects. */
export interface Throwing {
  /** Whether its references to threads are ids that a program can throw to, and not the scheduler's links. */
  holdsIds(object: number): boolean;
  /** The runtime's own threads, which run timeouts and signal handlers. */
  timers: number[];
}

const REACHED = 1;
const WATCHED = 2;
const THREAD = 4;
/** It leads to a thread or to something that is waited for. */
const RELEVANT = 8;

function indexBy(waits: WaitRecord[], keys: (wait: WaitRecord) => number[]): Map<number, number[]> {
  const index = new Map<number, number[]>();
  waits.forEach((wait, number) => {
    for (const key of keys(wait)) {
      if (!index.get(key)?.push(number)) index.set(key, [number]);
    }
  });
  return index;
}

/** On construction, wakes all that can wake without an exception. Call `interrupt` and `finish` after that. */
export class Waking {
  /** By wait. */
  readonly fates: Fate[];
  /** By thread: the first thread found to hold its id, of those that can run. */
  readonly throwers = new Map<number, number>();
  private readonly graph: Graph;
  private readonly waits: WaitRecord[];
  private readonly isComplete: boolean;
  private readonly throwing: Throwing;
  private readonly flags: Uint8Array;
  private readonly watchers: Map<number, number[]>;
  private readonly dependants: Map<number, number[]>;
  /** Threads that can run, whose reach is yet to be followed. */
  private readonly runners = new IntList();
  private readonly pending = new IntList();
  private asleep: number;
  private fate: Fate = 'wakeable';

  /** `threads` are the objects of all threads. If the graph may lack roots, only owners prove anything.
   * `referrers` change no result, and spare the search most of the heap.
   */
  constructor(
    graph: Graph,
    threads: number[],
    waits: WaitRecord[],
    isComplete: boolean,
    throwing: Throwing,
    referrers: Referrers | null = null,
  ) {
    const { firstEdge, edgeTarget } = graph;
    this.graph = graph;
    this.waits = waits;
    this.isComplete = isComplete;
    this.throwing = throwing;
    this.fates = waits.map(() => 'unreachable');
    this.asleep = waits.length;
    this.flags = new Uint8Array(firstEdge.length - 1).fill(referrers ? 0 : RELEVANT);
    this.watchers = indexBy(waits, ({ objects }) => objects);
    this.dependants = indexBy(waits, ({ owners }) => owners);
    for (const thread of threads) this.flags[thread] |= THREAD;
    for (const object of this.watchers.keys()) this.flags[object] |= WATCHED;

    if (referrers) this.markRelevant(referrers, [...this.watchers.keys(), ...threads]);

    const waiting = new Set(waits.map(({ thread }) => thread));
    const roots = edgeTarget.subarray(0, firstEdge[ROOT + 1]);
    // Every sleeper reaches the timers' queue too, so timers go first, and other roots last.
    this.runners.push(ROOT);
    for (const thread of [...roots, ...this.dependants.keys(), ...throwing.timers])
      if (this.flags[thread] & THREAD && !waiting.has(thread)) this.runners.push(thread);
    this.spread();
    this.wakeReached();
  }

  /** Throws to each thread that can be thrown to, but for `spared`, and wakes whom those can wake. */
  interrupt(spared: Set<number>): void {
    const waitOf = new Map(this.waits.map(({ thread }, wait) => [thread, wait]));
    // The loop also meets the entries that it adds.
    for (const thread of this.throwers.keys()) {
      const wait = waitOf.get(thread);
      if (wait === undefined || spared.has(thread) || this.waits[wait].isMasked) continue;
      this.wake(wait);
      this.spread();
    }
  }

  /** Tells `stuck` from `unreachable`. */
  finish(): void {
    this.fate = 'stuck';
    this.wakeReached();
  }

  private markRelevant(referrers: Referrers, goals: number[]): void {
    const { flags, pending } = this;
    for (const goal of goals) {
      flags[goal] |= RELEVANT;
      for (pending.push(goal); pending.length > 0;) {
        const object = pending.values[--pending.length];
        for (let at = referrerCount(referrers, object) - 1; at >= 0; at--) {
          const from = referrerAt(referrers, object, at);
          if (!(flags[from] & RELEVANT)) pending.push(from);
          flags[from] |= RELEVANT;
        }
      }
    }
  }

  private wake(wait: number): void {
    if (this.fates[wait] !== 'unreachable') return;
    this.fates[wait] = this.fate;
    this.asleep--;
    this.runners.push(this.waits[wait].thread);
  }

  private isOpen({ owners, onlyOwners }: WaitRecord): boolean {
    return !onlyOwners && (owners.length === 0 || this.fate === 'stuck');
  }

  private wakeReached(): void {
    this.waits.forEach((wait, number) => {
      const isReached = !this.isComplete || wait.objects.some((object) => this.flags[object] & REACHED);
      if (isReached && this.isOpen(wait)) this.wake(number);
    });
    this.spread();
  }

  private spread(): void {
    const { runners } = this;
    while (runners.length > 0 && this.asleep > 0) {
      const runner = runners.values[--runners.length];
      for (const wait of this.dependants.get(runner) ?? []) this.wake(wait);
      this.follow(runner);
    }
  }

  private follow(runner: number): void {
    const { flags, pending, throwers } = this;
    const { firstEdge, edgeTarget } = this.graph;
    // A stable pointer to an id only keeps its thread from being collected.
    const canThrow = runner !== ROOT && this.fate === 'wakeable';
    for (pending.push(runner); pending.length > 0 && this.asleep > 0;) {
      const object = pending.values[--pending.length];
      if (flags[object] & WATCHED)
        for (const wait of this.watchers.get(object) ?? [])
          if (this.isOpen(this.waits[wait])) this.wake(wait);
      for (let edge = firstEdge[object]; edge < firstEdge[object + 1]; edge++) {
        const target = edgeTarget[edge];
        if (target < 0 || (flags[target] & (REACHED | RELEVANT)) !== RELEVANT) continue;
        if (!(flags[target] & THREAD)) {
          flags[target] |= REACHED;
          pending.push(target);
        } else if (canThrow && !throwers.has(target) && this.throwing.holdsIds(object))
          throwers.set(target, runner);
      }
    }
  }
}
