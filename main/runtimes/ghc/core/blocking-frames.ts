import type { Closures } from '../closures.ts';
import { stackChunk } from '../stack-chunks.ts';
import { isRunning, type Tso } from '../tso.ts';

/** The frame that the runtime pushes when a thread blocks, by its state and the frame's number of pointers. */
const FRAMES: Record<string, Record<number, string> | undefined> = {
  BlockedOnMVar: { 1: 'stg_block_takemvar', 2: 'stg_block_putmvar' },
  BlockedOnMVarRead: { 1: 'stg_block_readmvar' },
  BlockedOnMsgThrowTo: { 2: 'stg_block_throwto' },
  BlockedOnBlackHole: { 1: 'stg_enter' },
};

/** The symbols that a stripped runtime has lost but its blocked threads give away, by info pointer. */
export function blockingFrames(closures: Closures, threads: Tso[]): Map<number, string> {
  const names = new Map<number, string>();
  for (const thread of threads) {
    const { state, stack } = thread;
    const frames = FRAMES[state.name];
    const top = frames && closures.info(stackChunk(closures, stack).savedTop);
    if (!top || top.type.name !== 'RET_SMALL' || top.srt !== 0 || top.pointerMap.includes(0)) continue;
    const name = frames[top.pointerMap.length];
    // A thread that is still on its way to blocking has not saved its stack pointer.
    if (name && !isRunning(closures, thread)) names.set(top.address, name);
  }
  return names;
}
