// Goroutines as threads.
import type { StackEnd } from '../../../shared/contract.ts';
import { wholeLine } from '../../../shared/source/location.ts';
import { formatAddress } from '../../../shared/text/format.ts';
import type { GoCall } from '../../debuginfo/go/pclntab.ts';
import { IntList } from '../../models/columns.ts';
import { plainFrame } from '../../models/frames.ts';
import type { FrameRecord, ThreadRecord } from '../../models/stacks.ts';
import type { NativeThread } from '../../target/target.ts';
import type { NativeSide, RuntimeThreads } from '../runtime.ts';
import { readCrash } from './crash.ts';
import type { Goroutine } from './goroutines.ts';
import type { GoProcess } from './process.ts';
import { type CodePoint, StackWalker } from './stack-walk.ts';
import { WaitReader } from './waits.ts';
import { CREATED_BY, GO_STATEMENT, MODULE_PATH, PLUMBING, stateText } from './words.ts';

/** A wrapper that called one of these is where the fault is. */
const PANICS = /^runtime\.(?:gopanic|sigpanic|panicwrap)$/;

const IN_C = 'in a cgo call';

const CUT_REASONS: Partial<Record<StackEnd, string>> = {
  unreadable: 'its stack or its registers are not in the dump',
  damaged: 'its last frame leads to no function of Go’s',
  'no-rule': 'it was changing stacks',
};

/** The frames of one address, innermost first. */
interface Named {
  calls: GoCall[];
  /** A call's frame is made when it is first shown: at `2 * call`, or after that if it stands in for the program's. */
  frames: number[];
  hasOwn: boolean;
}

class GoroutineReader {
  private readonly process: GoProcess;
  private readonly native: NativeSide;
  private readonly walker: StackWalker;
  private readonly waits: WaitReader;
  private readonly named = new Map<CodePoint, Named>();
  private readonly statements = new Map<number, number | null>();
  private readonly stack = new IntList();

  constructor(process: GoProcess, native: NativeSide) {
    this.process = process;
    this.native = native;
    this.walker = new StackWalker(process);
    this.waits = new WaitReader(process);
  }

  read(goroutine: Goroutine): ThreadRecord {
    const { process, native, stack } = this;
    const { memory, layout } = process;
    const { address, id, state, m, thread, isSystem } = goroutine;
    const points: CodePoint[] = [];
    const end = this.walker.walk(goroutine, (point) => void points.push(point));
    const isInC = state === 'syscall' && memory.u8(m + layout.m.incgo) !== 0;
    const part = thread && native.partOf(thread, 0, isInC ? this.framesInC(thread) : 0, true);
    stack.length = 0;
    part?.frames.forEach((frame) => stack.push(frame));
    const hasOwn = points.some((point) => this.nameOf(point).hasOwn);
    // Before 1.24 that has no reason of its own.
    const isInGroup =
      state === 'semacquire' && points.some(({ func }) => func.name === 'sync.(*WaitGroup).Wait');
    let callee = '';
    for (const point of points) {
      const { calls } = this.nameOf(point);
      for (let call = 0; call < calls.length; callee = calls[call++].name) {
        if (calls[call].isWrapper && callee !== '' && !PANICS.test(callee)) continue;
        if (!point.func.isTopFrame) stack.push(this.frameOf(point, call, !hasOwn && !isSystem));
      }
    }
    const statement = id === 1 ? null : this.statementAt(memory.word(address + layout.g.gopc));
    if (statement !== null) stack.push(statement);
    const lockWait = this.waits.globalWaitOf(goroutine);
    return {
      kind: 'goroutine',
      id: String(id),
      label: null,
      state,
      stateText: isInC ? IN_C : stateText(isInGroup ? 'sync.WaitGroup.Wait' : state),
      crashed: part?.crashed ?? false,
      end: end === 'complete' && isInC ? (part?.end ?? end) : end,
      cutReason:
        CUT_REASONS[end] ?? (isInC && part?.cutReason ? `C frames are missing, as ${part.cutReason}` : null),
      depth: stack.length,
      stack: native.stacks.intern(stack),
      address,
      // The runtime's goroutines also run the program's finalizers.
      idle: isSystem && !hasOwn,
      ...(lockWait && { lockWait }),
    };
  }

  /** How many of a thread's frames lie within its innermost call from Go. */
  private framesInC(thread: NativeThread): number {
    const { length } = this.native.methodsOf(thread);
    let count = 0;
    while (count < length && this.native.functionOf(thread, count) !== 'runtime.asmcgocall') count++;
    return count;
  }

  private nameOf(point: CodePoint): Named {
    let named = this.named.get(point);
    if (!named) {
      const calls = this.process.table.callsAt(point.func, point.lookupPc);
      const hasOwn = calls.some(({ isStandard, isWrapper }) => !isStandard && !isWrapper);
      this.named.set(point, (named = { calls, frames: [], hasOwn }));
    }
    return named;
  }

  /** `isAllStandard`: the stack has none of the program's code, so a package such as `net/http` says what it does. */
  private frameOf(point: CodePoint, index: number, isAllStandard: boolean): number {
    const { calls, frames } = this.nameOf(point);
    const call = calls[index];
    const standsIn = isAllStandard && !PLUMBING.test(call.name);
    return (frames[2 * index + Number(standsIn)] ??= this.add(call.name, call, point, {
      category: call.isStandard && !standsIn ? 'runtime' : 'frame',
      inlined: calls.slice(index + 1).some(({ isWrapper }) => !isWrapper),
    }));
  }

  private statementAt(pc: number): number | null {
    let frame = this.statements.get(pc);
    if (frame === undefined) {
      const point = this.walker.pointAt(pc, false);
      const call = point && this.nameOf(point).calls[0];
      const fields = { category: 'runtime', type: GO_STATEMENT } as const;
      frame = point && call && this.add(CREATED_BY + call.name, call, point, fields);
      this.statements.set(pc, frame);
    }
    return frame;
  }

  private add(name: string, { file, line }: GoCall, { pc }: CodePoint, fields: Partial<FrameRecord>): number {
    const { image } = this.process;
    const frame = plainFrame(name, {
      name: name.replace(MODULE_PATH, ''),
      kind: 'goroutine',
      module: image.name,
      location: file !== null && line !== null ? wholeLine(file, line) : null,
      address: formatAddress(pc - image.bias),
      method: 'tables',
      ...fields,
    });
    return this.native.frames.push(frame) - 1;
  }
}

/** In the order of the process's goroutines. */
export function readThreads(process: GoProcess, native: NativeSide): RuntimeThreads {
  const reader = new GoroutineReader(process, native);
  const goroutines = process.goroutines();
  const threads = goroutines.map((goroutine) => reader.read(goroutine));
  // A thread that is in a system call for a goroutine has nothing to add to it.
  const isBusy = ({ idle, state, stateText: text }: ThreadRecord): boolean =>
    !idle && (state === 'running' || text === IN_C);
  const busy = goroutines.flatMap(({ thread }, at) => (thread && isBusy(threads[at]) ? thread : []));
  return { threads, busy: new Set(busy), crash: readCrash(process, native) };
}
