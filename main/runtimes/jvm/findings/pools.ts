// Java's `ThreadPoolExecutor`s, read by the names of their fields.
import { type HeapEvidence, siteOf } from '../../../analysis/findings/evidence.ts';
import { referrersTo } from '../../../models/referrers.ts';
import { ROOT } from '../../../models/heap.ts';

const WORKER = /^ThreadPoolExecutor\.Worker$/;
const MAX_CHAIN = 100_000;

function field(evidence: HeapEvidence, object: number | undefined, name: string): number | undefined {
  if (object === undefined) return undefined;
  return evidence.strongTargetsOf(object).find((to) => evidence.referenceName(object, to) === name);
}

/** `first`, and all that follow it by `next`. */
function chain(evidence: HeapEvidence, first: number | undefined): number[] {
  const nodes = new Set<number>();
  for (
    let node = first;
    node !== undefined && !nodes.has(node) && nodes.size < MAX_CHAIN;
    node = field(evidence, node, 'next')
  )
    nodes.add(node);
  return [...nodes];
}

/** The threads of each pool, by its object. */
export function poolsOf(evidence: HeapEvidence): Map<number, number[]> {
  const pools = new Map<number, number[]>();
  evidence.threads.forEach(({ kind, depth }, thread) => {
    const object = evidence.threadObject[thread];
    if (kind !== 'java' || depth === 0 || object === ROOT) return;
    // A factory may wrap the worker that it gives to the thread, but the worker always names its thread.
    const worker = referrersTo(evidence.referrers(), object).find(
      (from) => WORKER.test(siteOf(evidence, from).name) && field(evidence, from, 'thread') === object,
    );
    const pool = field(evidence, worker, 'this$0');
    if (pool === undefined) return;
    if (!pools.has(pool)) pools.set(pool, []);
    pools.get(pool)?.push(thread);
  });
  return pools;
}

/** The tasks in a linked queue or an array queue. A scheduled pool's are left out, as they may not be due. */
export function queuedTasks(evidence: HeapEvidence, pool: number): number[] {
  const queue = field(evidence, pool, 'workQueue');
  const items = field(evidence, queue, 'items');
  if (items !== undefined) {
    // An array also refers to its class.
    return evidence.strongTargetsOf(items).filter((to) => siteOf(evidence, to).category !== 'global');
  }
  const head = field(evidence, queue, 'head') ?? field(evidence, queue, 'first');
  return chain(evidence, head).flatMap((node) => field(evidence, node, 'item') ?? []);
}

/** Whether each of `threads` is parked on the result of one of `tasks`. */
export function allAwait(evidence: HeapEvidence, threads: number[], tasks: number[]): boolean {
  // A `FutureTask` is itself the blocker. A `CompletableFuture` lists one for each waiter.
  const blockers = new Set(
    tasks.flatMap((task) => [
      task,
      ...chain(evidence, field(evidence, field(evidence, task, 'dep'), 'stack')),
    ]),
  );
  return threads.every((thread) =>
    blockers.has(field(evidence, evidence.threadObject[thread], 'parkBlocker') ?? ROOT),
  );
}
