import { formatAddress } from '../../../shared/format.ts';
import { IntList } from '../../models/columns.ts';
import { Interner } from '../../models/interning.ts';
import { type FrameRecord, StackBuilder, type ThreadDump, type ThreadRecord } from '../../models/stacks.ts';
import { nameCode, nameFrame } from './code-names.ts';
import type { Info } from './info-tables.ts';
import type { GhcProcess } from './process.ts';
import { olderChunk, stackChunk, walkFrames } from './stack-chunks.ts';
import type { Tso } from './tso.ts';

/** Visits a thread's frames, innermost first. Returns why the stack is not whole, or null. */
function walkStack(
  { closures, running }: GhcProcess,
  thread: Tso,
  visit: (info: Info) => void,
): string | null {
  const seen = new Set<number>();
  for (let chunk = thread.stack; ;) {
    if (closures.typeName(chunk) !== 'STACK') return 'a part of the stack is not in the dump';
    if (seen.has(chunk)) return 'the stack is damaged: its chunks form a loop';
    seen.add(chunk);
    const { start, end, savedTop } = stackChunk(closures, chunk);
    const top = running.get(chunk)?.top ?? savedTop;
    let older = 0;
    const whole =
      top >= start &&
      walkFrames(closures, top, end, (frame, info) => {
        if (info.type.name === 'UNDERFLOW_FRAME') older = olderChunk(closures, frame);
        else visit(info);
      });
    if (!whole) return 'the next frame could not be read';
    if (older === 0) return null;
    chunk = older;
  }
}

export function readThreads(process: GhcProcess): ThreadDump {
  const frames = new Interner<number, FrameRecord>();
  const stacks = new StackBuilder();
  const stack = new IntList();

  const frameOf = (info: Info, isRunning: boolean): number =>
    frames.intern(isRunning ? ~info.index : info.index, () => {
      const code = nameCode(process.names, info.address);
      const named = nameFrame(code, info);
      return {
        ...named,
        approximate: named.approximate || isRunning,
        kind: 'haskell',
        function: code.function,
        address: formatAddress(info.address),
        type: isRunning ? 'RUNNING' : info.type.name,
        method: code.method,
        inlined: false,
      };
    });

  const threads = process.threads.map((thread): ThreadRecord => {
    const running = process.running.get(thread.stack);
    const code = running && process.closures.infos.at(running.code);
    stack.length = 0;
    if (code) stack.push(frameOf(code, true));
    const cutReason = thread.finished
      ? null
      : walkStack(process, thread, (info) => stack.push(frameOf(info, false)));
    return {
      kind: 'haskell',
      id: String(thread.id),
      label: thread.label,
      state: thread.state.name,
      stateText: running ? 'running' : thread.state.text,
      cutReason: cutReason ?? running?.doubt ?? null,
      crashed: false,
      end: cutReason ? 'damaged' : 'complete',
      idle: false,
      depth: stack.length,
      stack: stacks.intern(stack),
      address: thread.address,
    };
  });
  return { frames: frames.values, stacks: stacks.build(), threads, crash: null, modules: [], warnings: [] };
}
