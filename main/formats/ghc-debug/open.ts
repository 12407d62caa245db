import { lazy } from '../../../shared/util/lazy.ts';
import type { Snapshot } from '../../models/snapshot.ts';
import { type FrameRecord, StackBuilder, type ThreadDump } from '../../models/stacks.ts';
import { ghcModels } from '../../runtimes/ghc/models.ts';
import type { GhcProcess } from '../../runtimes/ghc/process.ts';
import { type NativeSide, readThreads } from '../../runtimes/ghc/threads.ts';
import type { Input } from '../format.ts';
import { readSnapshotProcess } from './process.ts';

const NO_NATIVE_SIDE: NativeSide = { nativePart: () => null, locationAt: () => null };

function threadDump(process: GhcProcess): ThreadDump {
  const frames: FrameRecord[] = [];
  const stacks = new StackBuilder();
  const threads = readThreads(process, frames, stacks, NO_NATIVE_SIDE);
  return { frames, stacks: stacks.build(), threads, crash: null, modules: [], warnings: [] };
}

export function open({ file }: Input): Snapshot {
  const process = lazy(() => readSnapshotProcess(file));
  return {
    ...ghcModels(process, ['ghc-debug snapshot']),
    readThreads: () => threadDump(process()),
    dependencies: [],
    close: () => {},
  };
}
