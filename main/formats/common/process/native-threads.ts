// A process's native threads, once they are unwound and named.
import type { ThreadIndex } from '../../../../shared/contract.ts';
import type { FrameRecord } from '../../../models/stacks.ts';
import type { Target } from '../../../target/target.ts';
import type { ProcessDump } from './dump.ts';
import type { NativeStack } from './native-stacks.ts';
import type { SymbolicatedFrames } from './symbolicate.ts';

export interface NamedStack {
  /** Among the threads of every runtime. */
  index: ThreadIndex;
  stack: NativeStack;
  /** Innermost first, with inlined and shadow frames. */
  frames: Int32Array;
}

export interface NativeThreads {
  dump: ProcessDump;
  target: Target;
  frames: FrameRecord[];
  symbolicated: SymbolicatedFrames;
  threads: NamedStack[];
}
