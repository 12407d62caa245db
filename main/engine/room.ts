// Refuses work that cannot fit, before it is done. The figures are the least that it can take, and memory
// that other programs hold counts as free, so that nothing is refused that could have worked.
import { readFileSync, statfsSync } from 'node:fs';
import { totalmem } from 'node:os';
import { formatBytes, formatCount, plural } from '../../shared/text/format.ts';
import { InputError } from '../../shared/input/problems.ts';
import type { HeapSize } from '../models/snapshot.ts';
import { MAKE_ROOM, tracesFolder } from '../store/library.ts';

const MEMORY_BYTES = { object: 24, reference: 8 };
/** For each stage. A stored value takes a byte at least. */
const DISK_BYTES = { object: 3, reference: 1 };

/** At the peak of `dominators` and `paths` together. */
const SIDE_BY_SIDE_BYTES = { object: 68, reference: 14 };
/** Electron caps all of a process's buffers together, whatever the machine has: at 16 GiB, and on Windows at 8. */
const ELECTRON_OBJECTS = process.platform === 'win32' ? 60_000_000 : 125_000_000;
const ELECTRON_BYTES = ELECTRON_OBJECTS * 100;
const USE_NODE =
  'Install the `stillframe` command with npm and run `stillframe summary` on it: Node has no such cap.';

const isElectron = (): boolean => 'electron' in process.versions;

/** Other systems add swap as it is needed. */
function mostMemory(): number {
  if (process.platform !== 'linux') return Infinity;
  try {
    const swapKb = /^SwapTotal: *(\d+)/m.exec(readFileSync('/proc/meminfo', 'utf8'))?.[1] ?? 0;
    return Math.min(totalmem(), process.constrainedMemory() || Infinity) + Number(swapKb) * 1024;
  } catch {
    return Infinity;
  }
}

export function requireDisk(bytes: number): void {
  const folder = tracesFolder();
  const { blocks, bfree, bsize } = statfsSync(folder);
  // Some network folders give no figures.
  if (blocks === 0 || bytes <= bfree * bsize) return;
  throw new InputError(
    `it needs at least ${formatBytes(bytes)} in ${folder}, which has ${formatBytes(bfree * bsize)} free. ${MAKE_ROOM}`,
  );
}

/** Otherwise the stages take turns. */
export function hasRoomForWorkers({ objects, references }: HeapSize): boolean {
  const needed = objects * SIDE_BY_SIDE_BYTES.object + references * SIDE_BY_SIDE_BYTES.reference;
  return needed < Math.min(totalmem() * 0.75, mostMemory() * 0.75, isElectron() ? ELECTRON_BYTES : Infinity);
}

export function requireRoomFor({ objects, references }: HeapSize): void {
  if (isElectron() && objects > ELECTRON_OBJECTS)
    throw new InputError(
      `it has ${plural(objects, 'object')}, and the desktop app has room for ${formatCount(ELECTRON_OBJECTS)}. ${USE_NODE}`,
    );
  const [needed, most] = [objects * MEMORY_BYTES.object + references * MEMORY_BYTES.reference, mostMemory()];
  if (needed > most) {
    throw new InputError(
      `its ${plural(objects, 'object')} need at least ${formatBytes(needed)} of memory, and there is ${formatBytes(most)}. Open it on a larger machine.`,
    );
  }
  requireDisk(objects * DISK_BYTES.object + references * DISK_BYTES.reference);
}

/** Puts the system's refusal of memory or of a write in words. Any other error stays as it is. */
export function explainShortage(error: unknown): unknown {
  if (error instanceof RangeError && /allocation failed|Failed to allocate/i.test(error.message))
    return new InputError(
      isElectron() && totalmem() > ELECTRON_BYTES
        ? `it needs more memory than the desktop app can have. ${USE_NODE}`
        : 'there is not enough memory to analyse it. Close other programs, or use a larger machine.',
    );
  const { code = '' } = error as NodeJS.ErrnoException;
  return ['ENOSPC', 'EDQUOT'].includes(code) ? new InputError(`the disk is full. ${MAKE_ROOM}`) : error;
}
