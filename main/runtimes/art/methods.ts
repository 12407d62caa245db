// From a ShadowFrame to its method and line. ART says nowhere which release it is, so each candidate
// layout is tried against what the dex file says of the method.
import { formatAddress } from '../../../shared/text/format.ts';
import { unlessDamaged } from '../../../shared/input/problems.ts';
import { plainFrame } from '../../models/frames.ts';
import { Interner } from '../../models/interning.ts';
import type { FrameRecord } from '../../models/stacks.ts';
import type { Memory } from '../../target/memory.ts';
import { pointerAt } from '../../unwind/shadow/list.ts';
import { DEX_MAGIC, type DexCode, DexFile } from './dex.ts';
import { javaFrame } from './java-frames.ts';

export const SHADOW_FRAME = { link: 0, method: 8, bytes: 36 };

/** Android 11 to 14, whose interpreter may keep a pointer instead of `position`; then later releases. */
const FRAME_LAYOUTS = [
  { registers: 48, position: 52, pointer: { current: 24, first: 32 } },
  { registers: 24, position: 28, pointer: null },
];
const METHOD = { declaringClass: 0, flags: 4, index: 8 };
const METHOD_IN_ANDROID_11 = { codeOffset: 8, index: 12 };
const NATIVE = 0x100;
const CLASS_DEX_CACHE = 16;
const DEX_CACHE_FILE = 16;
/** One of these words of a DexFile points to the file's bytes. */
const DEX_FILE_BEGIN = [8, 16, 24, 32];
const DEX_FILE_SIZE = 32;

interface Method {
  dex: DexFile;
  index: number;
  code: DexCode | null;
}

export class Methods {
  private readonly memory: Memory;
  private readonly dexFiles = new Interner<number, DexFile>();
  private readonly methods = new Interner<number, Method | null>();
  private readonly records = new Interner<string, FrameRecord>();

  constructor(memory: Memory) {
    this.memory = memory;
  }

  get lacksNames(): boolean {
    return this.records.values.some((record) => record.function === null);
  }

  frameAt(frame: number): FrameRecord {
    const { methods, records } = this;
    const address = pointerAt(this.memory, frame + SHADOW_FRAME.method);
    const method = methods.values[methods.intern(address, () => unlessDamaged(() => this.methodAt(address)))];
    const position = method?.code ? this.positionIn(frame, method.code) : null;
    const describe = (): FrameRecord =>
      (method && unlessDamaged(() => javaFrame('shadow', method.dex.placeOf(method.index, position)))) ??
      plainFrame(`Java method ${formatAddress(address)}`, { function: null });
    return records.values[records.intern(`${address} ${position}`, describe)];
  }

  private positionIn(frame: number, code: DexCode): number | null {
    const { memory } = this;
    for (const { registers, position, pointer } of FRAME_LAYOUTS) {
      if (memory.u32(frame + registers) !== code.registers) continue;
      const current = pointer ? pointerAt(memory, frame + pointer.current) : 0;
      const units =
        pointer && current !== 0
          ? (current - pointerAt(memory, frame + pointer.first)) / 2
          : memory.u32(frame + position);
      if (Number.isInteger(units) && units >= 0 && units < code.units) return units;
    }
    return null;
  }

  private methodAt(address: number): Method | null {
    const { memory } = this;
    const dex = this.dexOf(memory.u32(address + METHOD.declaringClass));
    if (!dex) return null;
    const older = memory.u32(address + METHOD_IN_ANDROID_11.index);
    // A native method has the offset 0, which later releases would mean as the file's first method.
    const isNative = (memory.u32(address + METHOD.flags) & NATIVE) !== 0;
    const noCode = isNative && !(dex.definesClassOf(0) && dex.codeOf(0) === null) ? 0 : null;
    const isOlder =
      dex.hasMethod(older) &&
      (dex.codeOf(older)?.offset ?? noCode) === memory.u32(address + METHOD_IN_ANDROID_11.codeOffset);
    const index = isOlder ? older : memory.u32(address + METHOD.index);
    return { dex, index, code: dex.codeOf(index) };
  }

  /** References to Java objects have 32 bits. */
  private dexOf(javaClass: number): DexFile | null {
    const { memory, dexFiles } = this;
    const object = pointerAt(memory, memory.u32(javaClass + CLASS_DEX_CACHE) + DEX_CACHE_FILE);
    const begin = DEX_FILE_BEGIN.map((field) => pointerAt(memory, object + field)).find(
      (candidate) => memory.bytes(candidate, DEX_MAGIC.length).toString('latin1') === DEX_MAGIC,
    );
    if (begin === undefined) return null;
    const open = (): DexFile =>
      new DexFile({
        size: Math.min(memory.u32(begin + DEX_FILE_SIZE), memory.extent(begin)),
        readInto: (target, offset) => target.set(memory.bytes(begin + offset, target.length)),
      });
    return dexFiles.values[dexFiles.intern(begin, open)];
  }
}
