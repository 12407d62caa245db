import type { SourceLocation } from '../../../shared/source/location.ts';
import { formatAddress } from '../../../shared/text/format.ts';
import { IntList } from '../../models/columns.ts';
import { Interner } from '../../models/interning.ts';
import type { FrameRecord, StackBuilder, ThreadRecord } from '../../models/stacks.ts';
import type { NativePart } from '../runtime.ts';
import { nameCode, nameFrame } from './code-names.ts';
import { handlerOf, managedWait } from './handlers.ts';
import type { Info } from './info-tables.ts';
import type { GhcProcess } from './process.ts';
import { walkStack } from './stack-chunks.ts';
import type { Tso } from './tso.ts';

const RUNTIME_LABEL = /^(?:IOManager on cap \d+|TimerManager)$/;

/** What the process's native side adds to Haskell stacks. */
export interface NativeCalls {
  nativePart(thread: Tso): NativePart | null;
  /** By DWARF. */
  locationAt(address: number): SourceLocation | null;
}

/** Adds to `frames` and `stacks`. The records are in the order of the process's threads. */
export function readThreads(
  process: GhcProcess,
  frames: FrameRecord[],
  stacks: StackBuilder,
  native: NativeCalls,
): ThreadRecord[] {
  const numbers = new Interner<number | string, number>();
  const stack = new IntList();

  const describe = (info: Info, isRunning: boolean): FrameRecord => {
    const code = nameCode(process.names, info.address);
    const named = nameFrame(code, info);
    const byDwarf = named.location || named.category === 'runtime' ? null : native.locationAt(info.address);
    return {
      ...named,
      location: byDwarf ? { ...byDwarf, module: named.module } : named.location,
      approximate: named.approximate || isRunning,
      kind: 'haskell',
      function: code.function,
      address: formatAddress(info.address),
      type: isRunning ? 'RUNNING' : info.type.name,
      method: byDwarf ? 'dwarf' : code.method,
      inlined: false,
      ...(process.names.selectedField?.(info.address) && { isDeclaration: true }),
    };
  };
  const handlers = new Map<Info, FrameRecord['handler']>();
  const describeHandler = (info: Info): FrameRecord['handler'] => {
    const { display, location } = nameCode(process.names, info.address);
    const isOfCode = display !== null && location !== null && !process.names.selectedField?.(info.address);
    return isOfCode ? { name: display, location } : undefined;
  };
  const frameOf = (info: Info, isRunning: boolean): number =>
    numbers.values[
      numbers.intern(isRunning ? ~info.index : info.index, () => frames.push(describe(info, isRunning)) - 1)
    ];
  /** Code that waits within `modifyMVar_` often has no line but that of the handler. */
  const frameAt = (frame: number, info: Info): number => {
    const address = handlerOf(process.closures, frame, info);
    const code = address === 0 ? null : process.closures.info(address);
    if (code && !handlers.has(code)) handlers.set(code, describeHandler(code));
    const handler = code && handlers.get(code);
    if (!handler) return frameOf(info, false);
    const add = (): number => frames.push({ ...describe(info, false), handler }) - 1;
    return numbers.values[numbers.intern(`${info.index} ${code.index}`, add)];
  };

  return process.threads.map((thread): ThreadRecord => {
    const running = process.running.get(thread.stack);
    const code = running && process.closures.infos.at(running.code);
    const part = native.nativePart(thread);
    stack.length = 0;
    if (part?.frames.length) part.frames.forEach((frame) => stack.push(frame));
    else if (code) stack.push(frameOf(code, true));
    const damage = thread.finished
      ? null
      : walkStack(process, thread.stack, (frame, info) => stack.push(frameAt(frame, info)));
    const doubt = damage ?? running?.doubt ?? null;
    return {
      kind: 'haskell',
      id: String(thread.id),
      label: thread.label,
      state: thread.state.name,
      stateText: running ? 'running' : (managedWait(process.closures, thread) ?? thread.state.text),
      crashed: part?.crashed ?? false,
      end: damage ? 'damaged' : doubt ? 'no-rule' : (part?.end ?? 'complete'),
      cutReason: doubt ?? part?.cutReason ?? null,
      depth: stack.length,
      stack: stacks.intern(stack),
      address: thread.address,
      idle: RUNTIME_LABEL.test(thread.label ?? ''),
    };
  });
}
