import { PairIndex } from '../../models/interning.ts';
import type { Samples } from '../../models/samples.ts';
import { NO_STACK, type Stacks, type ThreadDump } from '../../models/stacks.ts';
import { MAX_FIGURE } from '../../store/portable/layout.ts';
import type { PortableReader } from '../../store/portable/reader.ts';
import { allWithin, check, haveLength, risesTo } from './checks.ts';

/** A call tree has a node for each repeat, though the file has only their number. */
const MAX_REPEATS = 20_000_000;

/** Runs of one frame on one stack share their nodes. */
function repeatCount({ parent, frame, repeat }: Stacks): number {
  const [runs, longest] = [new PairIndex(), [] as number[]];
  repeat.forEach((length, stack) => {
    if (length === 1) return;
    const run = runs.intern(parent[stack], frame[stack]);
    longest[run] = Math.max(longest.at(run) ?? 0, length - 1);
  });
  return longest.reduce((sum, length) => sum + length, 0);
}

function readStacks(file: PortableReader, frameCount: number): Stacks {
  const [parent, frame, repeat] = [
    file.column('stackParent'),
    file.column('stackFrame'),
    file.column('stackRepeat'),
  ];
  check(
    haveLength(parent.length, frame, repeat) &&
      parent.every((outer, stack) => outer >= NO_STACK && outer < stack) &&
      allWithin(frame, 0, frameCount) &&
      allWithin(repeat, 1, Infinity),
    'stacks',
  );
  return { parent, frame, repeat };
}

function readSamples(file: PortableReader, stackCount: number, frameCount: number): Samples | undefined {
  const profiles = file.table('profiles');
  if (profiles.length === 0) return undefined;
  const [threads, endings] = [file.table('sampledThreads'), file.table('sampleEndings')];
  const frameFunction = file.column('frameFunction');
  const columns = {
    sampleStack: file.column('sampleStack'),
    sampleThread: file.column('sampleThread'),
    sampleProfile: file.column('sampleProfile'),
    sampleEnding: file.column('sampleEnding'),
    sampleTime: file.column('sampleTime'),
    sampleWeight: file.column('sampleWeight'),
  };
  check(
    haveLength(columns.sampleStack.length, ...Object.values(columns)) &&
      haveLength(frameCount, frameFunction) &&
      allWithin(frameFunction, 0, new Set(frameFunction).size) &&
      allWithin(columns.sampleStack, NO_STACK, stackCount) &&
      allWithin(columns.sampleThread, 0, threads.length) &&
      allWithin(columns.sampleProfile, 0, profiles.length) &&
      allWithin(columns.sampleEnding, 0, endings.length) &&
      risesTo(columns.sampleTime, MAX_FIGURE) &&
      allWithin(columns.sampleWeight, -MAX_FIGURE, MAX_FIGURE),
    'samples',
  );
  return { profiles, threads, endings, frameFunction, ...columns };
}

export function readThreads(file: PortableReader): ThreadDump {
  const [frames, threads, crash = null] = [
    file.table('frames'),
    file.table('threads'),
    file.table('crashes').at(0),
  ];
  const stacks = readStacks(file, frames.length);
  const isThread = (thread?: number | null): boolean => (thread ?? -1) < threads.length;
  check(
    threads.every(
      ({ stack, lockWait }) =>
        stack >= NO_STACK && stack < stacks.parent.length && isThread(lockWait?.holder),
    ) &&
      isThread(crash?.thread) &&
      Math.max(crash?.frame ?? -1, crash?.through ?? -1) < frames.length,
    'threads',
  );
  const samples = readSamples(file, stacks.parent.length, frames.length);
  check(!samples || repeatCount(stacks) <= MAX_REPEATS, 'stacks');
  return { frames, stacks, threads, crash, modules: file.table('modules'), warnings: [], samples };
}
