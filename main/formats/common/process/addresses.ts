// The same walk as for named stacks, keeping nothing of it.
import type { AddressSink } from '../../../../shared/contract/addresses.ts';
import { formatAddress } from '../../../../shared/text/format.ts';
import type { Problem } from '../../../../shared/input/problems.ts';
import { rangeAt } from '../../../target/module.ts';
import type { Target } from '../../../target/target.ts';
import { type Plan, Walk } from '../../../unwind/walk.ts';
import type { ProcessDump } from './dump.ts';
import { endingPast } from './endings.ts';
import type { Image } from './image.ts';
import { moduleWarnings } from './module-report.ts';
import { codeMapOf } from './native-stacks.ts';

/** A walk never comes back to the pages that it has passed. */
const FRAMES_PER_CACHE = 2 ** 14;

export function readAddresses(
  { fatalSignal, system }: ProcessDump,
  target: Target,
  images: Image[],
  plans: Plan[],
  sink: AddressSink,
): Problem[] {
  const { architecture, memory, threads } = target;
  const walk = new Walk(architecture, plans);
  const map = codeMapOf(target, images);
  const used = new Set<Image>();
  // Any thread can take a signal that was sent to the whole process.
  const mayBeAny = fatalSignal?.sentTo === 'process' && threads.length > 1;
  let frames = 0;
  for (const { id, name, registers } of threads) {
    const crashed = id === fatalSignal?.threadId && !mayBeAny;
    if (!sink.begin({ kind: 'native', id: String(id), label: name, crashed, time: null })) continue;
    const hasPc = architecture.pc in registers;
    let missing: Image | undefined;
    walk.start(
      Float64Array.from(architecture.dwarfRegisters, (one) => registers[one] ?? NaN),
      memory,
      map,
    );
    for (let more = hasPc; more; more = walk.step()) {
      const { pc, lookupPc, method } = walk.cursor;
      const image = rangeAt(images, lookupPc);
      if (image) used.add(image);
      if (image?.elf === null) missing ??= image;
      sink.frame(image?.name ?? null, formatAddress(pc - (image?.bias ?? 0)), method);
      if (++frames % FRAMES_PER_CACHE === 0) memory.dropCache();
    }
    sink.end(endingPast(missing, hasPc ? walk.end : 'unreadable', system));
  }
  return moduleWarnings(images, used, system, false);
}
