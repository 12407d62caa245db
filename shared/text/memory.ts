// The heap, and the objects outside it.
import type { Area, HeapArea, TraceInfo } from '../contract.ts';
import { AREAS, isDeadArea } from '../contract/memory.ts';
import { formatBytes, plural } from './format.ts';

type Totals = { objects: number; bytes: number };
type Heaps = Pick<TraceInfo, 'heap' | 'outside'>;
type Described = Heaps & Pick<TraceInfo, 'isNative' | 'isHeapPartial'>;

const NONE: Totals = { objects: 0, bytes: 0 };
const listed = (phrases: string[]): string =>
  phrases.length > 1 ? `${phrases.slice(0, -1).join(', ')} and ${phrases.at(-1)}` : phrases.join('');

/** The heap and the objects outside it. Retained sizes and comparisons add up to this. */
export function graphTotals({ heap, outside }: Heaps): Totals {
  return Object.values(outside).reduce(
    (sum, { objects, bytes }) => ({ objects: sum.objects + objects, bytes: sum.bytes + bytes }),
    { objects: heap?.objects ?? 0, bytes: heap?.bytes ?? 0 },
  );
}

export const areaTotals = ({ heap, outside }: Heaps, area: HeapArea): Totals =>
  (area === 'heap' ? heap : outside[area]) ?? NONE;

/** Those that have objects. */
export const outsideAreas = ({ outside }: Pick<Heaps, 'outside'>): Area[] =>
  AREAS.filter((area) => outside[area]?.objects);

/** A share of a partial heap is no share of the whole. */
export const asRead = (whole: string, isPartial: boolean): string =>
  isPartial ? `what could be read of ${whole}` : whole;

/** What `graphTotals` is the size of, in all of some traces. */
export function graphName(...traces: Pick<TraceInfo, 'outside' | 'isHeapPartial'>[]): string {
  const areas = traces.flatMap(outsideAreas);
  const memory = areas.some(isDeadArea) ? 'the live and unreachable memory' : 'the live memory';
  const isPartial = traces.some(({ isHeapPartial }) => isHeapPartial);
  return asRead(areas.length === 0 ? 'the heap' : memory, isPartial);
}

const AREA_TITLES: Record<HeapArea, string> = {
  heap: 'Live heap',
  pinned: 'Pinned dead space',
  malloc: 'From malloc',
  unreachable: 'Unreachable',
  finalizing: 'Awaiting finalizers',
};

/** What was read of a cut file can include garbage. */
export const areaTitle = ({ isHeapPartial }: Pick<TraceInfo, 'isHeapPartial'>, area: HeapArea): string =>
  area === 'heap' && isHeapPartial ? 'Heap' : AREA_TITLES[area];

/** `1.5 MB live in 2,400 objects`. */
export function areaText(info: Described, area: HeapArea): string {
  const { objects, bytes } = areaTotals(info, area);
  const [size, blocks] = [formatBytes(bytes), plural(objects, 'block')];
  const live = info.isHeapPartial ? '' : ' live';
  return {
    heap: `${size}${live} in ${info.isNative ? `${blocks} from malloc` : plural(objects, 'object')}`,
    pinned: `${size} of dead space in pinned blocks`,
    malloc: `${size}${live} in ${blocks} from malloc`,
    unreachable: `${size} in ${plural(objects, 'unreachable block')}`,
    finalizing: `${size} in ${blocks} awaiting finalizers`,
  }[area];
}

/** Null if every object is the heap's. */
export function outsideText(info: Described): string | null {
  const phrases = outsideAreas(info).map((area) => areaText(info, area));
  if (phrases.length === 0) return null;
  return `${info.isNative ? 'There is also' : 'Outside the heap, there is'} ${listed(phrases)}.`;
}

/** Another allocator may have any amount, so this does not say that nothing was allocated. */
export const NO_BLOCKS = 'No live blocks of glibc’s malloc were found.';

/** Null without a heap. */
export function heapText(info: Described): string | null {
  if (!info.heap) return null;
  const isEmpty = info.isNative && info.heap.objects === 0;
  const lead = info.isHeapPartial ? 'The heap could be read only in part:' : 'The heap has';
  const own = isEmpty ? NO_BLOCKS : `${lead} ${areaText(info, 'heap')}.`;
  return [own, outsideText(info)].filter(Boolean).join(' ');
}

/** In place of why something is alive. Null if it is. */
export function deadText(area: Area | null): string | null {
  if (area === 'unreachable')
    return 'No pointer from a global, a stack or a live object leads here. The root of this path only gathers such blocks.';
  return area === 'finalizing'
    ? 'Only the finalizers of dead objects lead here, and they have not run yet.'
    : null;
}

export const SAMPLED_LINES =
  'A line counts only the objects that the heap profile sampled, so it may have allocated far more. The rest are in the row of their type.';
