// Where each version keeps the fields of its objects. A free-threaded build's longer header moves them all alike.
import type { Memory } from '../../target/memory.ts';
import type { Layout } from './layouts.ts';

/** The places of `gc`, its `collecting` and the size of a thread's state, in the table that starts `_PyRuntime`. */
const TABLE_PLACES: Record<number, number[] | undefined> = {
  13: [80, 576, 152],
  14: [88, 656, 176],
  15: [88, 760, 176],
};
const BEFORE_TABLES: Record<number, number[]> = { 11: [648, 200, 360], 12: [112, 200, 288] };
const MAX_STATE_BYTES = 2 ** 15;

export type ObjectLayout = ReturnType<typeof objectLayoutOf>;

export function objectLayoutOf(memory: Memory, runtime: number, layout: Layout) {
  const { minor, header, isFreeThreaded } = layout;
  /** The value for 3.11, 3.12 and so on. The last holds for later versions too. */
  const by = (...values: number[]): number => values[Math.min(minor - 11, values.length - 1)];
  const at = (...offsets: number[]): number => by(...offsets) + header - 16;
  const [gc, collecting, threadBytes] =
    TABLE_PLACES[minor]?.map((place) => Math.min(MAX_STATE_BYTES, memory.word(runtime + place))) ??
    BEFORE_TABLES[minor];
  // prettier-ignore
  return {
    ...layout,
    /** The collector's links, in front of an object. */
    gcLink: isFreeThreaded ? 0 : 16,
    managedDict: isFreeThreaded ? -8 : -24,
    interpreter: { gc, collecting: gc + collecting },
    threadBytes,
    type: {
      name: at(24), basicSize: at(32), itemSize: at(40), flags: at(168), weakList: at(208), members: at(240),
      base: at(256), dict: at(264), dictOffset: at(288), bases: at(336), mro: at(344), subclasses: at(360),
      shortName: at(848, 856, 856, 856, 864), qualifiedName: at(864, 872, 872, 872, 880),
      sharedKeys: at(872, 880, 880, 880, 888),
    },
    tupleItems: at(24, 24, 24, 32),
    bytesData: at(32),
    list: { items: at(24), capacity: at(32) },
    dict: { keys: at(32), values: at(40) },
    set: { used: at(24), mask: at(32), table: at(40), smallTable: at(64) },
    deque: { firstBlock: at(24), firstIndex: at(40), maxLength: at(64) },
    byteArray: { capacity: at(24), buffer: at(32), start: at(40) },
    function: { globals: at(16), qualifiedName: at(40), code: at(48), closure: at(72) },
    codeObject: {
      constants: at(24), names: at(32), stackSize: at(68, 64), slotCount: at(76, 72), freeCount: at(92, 88),
      slotNames: at(96),
    },
    frame: {
      function: by(0, 16), globals: by(8, 24), locals: by(24, 40), object: by(40, 48), top: 64,
      slots: by(72, 72, 72, 80),
    },
    frameObject: { frame: at(24), ownFrame: at(48, 48, 64, 72) },
    /** `waiter` counts words after the header. */
    future: { state: at(88, 88, 96, 104), logsTraceback: at(92, 92, 100, 110), waiter: by(14, 14, 12, 13) },
    exceptionArguments: at(24),
    lruCache: at(72),
    generator: {
      state: at(75, 67), frame: at(80, 72),
      created: by(-2, -2, -3, -3, 0), running: by(0, 0, 0, 0, 4),
    },
  };
}
