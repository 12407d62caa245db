// What each blocked thread waits for, by address.
import type { WaitKind, WaitRecord } from '../../models/waits.ts';
import type { Closures } from './closures.ts';
import { WORD } from './layout.ts';
import { lockHolders, managedWait, queueOf } from './handlers.ts';
import type { GhcProcess } from './process.ts';
import { LABEL } from './labels.ts';
import { Scanner } from './scanner.ts';
import { isUninterruptible, type Tso } from './tso.ts';

// Fields of the runtime's records, from the end of the header.
const BLACKHOLE_MESSAGE_THUNK = 2 * WORD;
const BLOCKING_QUEUE_OWNER = 2 * WORD;
const THROW_MESSAGE_TARGET = 2 * WORD;
const TRANSACTION_CHUNK = WORD;

function tvarsRead(closures: Closures, thread: Tso): number[] {
  const tvars = new Set<number>();
  const ignore = (): void => {};
  const scanner = new Scanner(closures, new Map(), {
    pointer: (pointer, label) => void (label === LABEL.tvar && tvars.add(closures.follow(pointer))),
    weakPointer: ignore,
    frame: ignore,
    damaged: ignore,
  });
  const transaction = closures.field(thread.address, closures.layout.thread.transaction);
  const first = closures.field(transaction, TRANSACTION_CHUNK);
  for (const chunk of closures.list(first, 0, ({ type }) => type.shape === 'transaction-chunk', new Set())) {
    const info = closures.info(chunk);
    if (info) scanner.scan(chunk, info);
  }
  return [...tvars];
}

/** Null for a thread that time, the system or a message already on its way will wake. */
function waitOf({ closures, blocks }: GhcProcess, thread: Tso): WaitRecord | null {
  const { blockInfo, link } = closures.layout.thread;
  const blocker = closures.field(thread.address, blockInfo);
  const on = (objects: number[], owner?: number, kind: WaitKind = 'variable'): WaitRecord => ({
    thread: thread.address,
    kind,
    objects,
    owners: owner === undefined ? [] : [owner],
    onlyOwners: owner !== undefined,
    isMasked: isUninterruptible(closures, thread),
  });
  switch (thread.state.name) {
    case 'BlockedOnMVar':
    case 'BlockedOnMVarRead':
      if (managedWait(closures, thread)) return null;
      // The link leads to its place in the MVar's queue, until it has been served.
      return blocks.isHeap(closures.field(thread.address, link))
        ? { ...on([blocker]), queue: queueOf(closures, thread, blocker) }
        : null;
    case 'BlockedOnSTM':
      return closures.info(blocker)?.constructorName === 'STM_AWOKEN'
        ? null
        : on(tvarsRead(closures, thread), undefined, 'transaction');
    case 'BlockedOnMsgThrowTo':
      return on([blocker], closures.field(blocker, THROW_MESSAGE_TARGET), 'delivery');
    case 'BlockedOnBlackHole': {
      const thunk = closures.field(blocker, BLACKHOLE_MESSAGE_THUNK);
      const claim = closures.field(thunk, 0);
      return on(
        [thunk],
        closures.typeName(claim) === 'BLOCKING_QUEUE' ? closures.field(claim, BLOCKING_QUEUE_OWNER) : claim,
        'thunk',
      );
    }
    default:
      return null;
  }
}

export function readWaits(process: GhcProcess): WaitRecord[] {
  const unfinished = new Set(
    process.threads.filter(({ finished }) => !finished).map(({ address }) => address),
  );
  const waits = process.threads
    .flatMap((thread) => waitOf(process, thread) ?? [])
    .filter(({ owners }) => owners.every((owner) => unfinished.has(owner)));
  const waiters = Map.groupBy(
    waits.filter(({ onlyOwners }) => !onlyOwners),
    ({ objects }) => objects[0],
  );
  for (const [lock, holders] of lockHolders(process, (mvar) => waiters.has(mvar))) {
    const queue = waiters.get(lock) ?? [];
    // A thread that waits for the MVar itself only mentions it, as `readChan` and `waitQSem` do.
    const queued = new Set(queue.map(({ thread }) => thread));
    const owners = [...holders.keys()].filter((holder) => !queued.has(holder));
    // The handler's provenance is that of the expression that gave the MVar.
    const handler = process.closures.info(holders.get(owners[0]) ?? 0);
    const fieldGuess = (handler && process.names.selectedField?.(handler.address)) ?? undefined;
    for (const wait of queue) Object.assign(wait, { owners, fieldGuess });
  }
  return waits;
}
