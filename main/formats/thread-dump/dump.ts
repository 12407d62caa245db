// What every dialect gives, and how that becomes the model.
import { withinLimit } from '../../../shared/input/limits.ts';
import { IntList } from '../../models/columns.ts';
import { Interner } from '../../models/interning.ts';
import {
  type CrashRecord,
  type FrameRecord,
  StackBuilder,
  type ThreadDump,
  type ThreadRecord,
} from '../../models/stacks.ts';

export interface DumpedThread extends Omit<ThreadRecord, 'stack' | 'depth' | 'address'> {
  /** Innermost first. Equal frames are one object. */
  frames: FrameRecord[];
}

export interface DumpedCrash
  extends
    Pick<CrashRecord, 'signal' | 'cause' | 'meaning' | 'thread'>,
    Partial<Pick<CrashRecord, 'message' | 'faultAddress' | 'causeText' | 'remedy' | 'isCauseGuess'>> {
  frame: FrameRecord | undefined;
}

export interface Dump {
  facts: string[];
  threads: DumpedThread[];
  crash: DumpedCrash | null;
  warnings: (string | false)[];
}

/** Takes the lines that one process wrote, and passes over those that are not its dialect's. */
export type LineReader = (line: string, isIndented: boolean) => void;

/** It calls `begin` at each dump's first thread, with a function that gives the dump once all lines are read. */
export type Dialect = (begin: (finish: () => Dump) => void, frames: FramePool) => LineReader;

/** Makes equal frames one object. */
export class FramePool {
  private readonly frames = new Interner<string, FrameRecord>();

  get(key: string, create: () => FrameRecord): FrameRecord {
    const index = this.frames.intern(key, create);
    withinLimit(index + 1, 'distinct frames');
    return this.frames.values[index];
  }

  /** The same frame, with what it holds or waits for. */
  withDetails(key: string, details: string[], create: () => FrameRecord): FrameRecord {
    return this.get([key, ...details].join('\n'), () => ({
      ...create(),
      details: details.length > 0 ? details : null,
    }));
  }
}

export const WHOLE_STACK = { end: 'complete', cutReason: null } as const;

export const isOwn = ({ category }: FrameRecord): boolean => category !== 'runtime';

export function modelOf({ threads, crash, warnings }: Dump): ThreadDump {
  const frames = new Interner<FrameRecord, FrameRecord>();
  const indexOf = (frame: FrameRecord): number => frames.intern(frame, () => frame);
  const stacks = new StackBuilder();
  const list = new IntList();
  const records = threads.map(({ frames: own, ...thread }, at): ThreadRecord => {
    list.length = 0;
    for (const frame of own) list.push(indexOf(frame));
    const crashed = crash?.thread === at;
    return { ...thread, crashed, depth: own.length, stack: stacks.intern(list), address: 0 };
  });
  return {
    frames: frames.values,
    stacks: stacks.build(),
    threads: records,
    crash: crash && {
      isCauseGuess: false,
      faultAddress: null,
      message: null,
      whyNoMessage: null,
      exceptionType: null,
      panicPlace: null,
      functionPlace: null,
      endedBy: null,
      isInHandler: false,
      through: null,
      ...crash,
      frame: crash.frame ? indexOf(crash.frame) : null,
    },
    modules: [],
    warnings: warnings.flatMap((message) => (message ? [{ message }] : [])),
  };
}
