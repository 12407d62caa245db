// Finds the live pointers on a goroutine's stack, as the collector's `scanstack` does.
import type { AddressRange } from '../../../target/module.ts';
import { byStart, rangeAt } from '../../../target/module.ts';
import type { Goroutine } from '../goroutines.ts';
import { type GoProcess, WORD } from '../process.ts';
import { type CodePoint, StackWalker } from '../stack-walk.ts';
import { forEachBit } from './masks.ts';
import { RootWords } from './root-words.ts';

const PCDATA_STACK_MAP = 1;
const FUNCDATA = { arguments: 0, locals: 1, objects: 2 };
const OBJECT_RECORD = { offset: 0, size: 4, pointerBytes: 8, mask: 12, bytes: 16 };
const MAX_STACK_OBJECTS = 2 ** 14;

/** A variable whose address is taken. It is live only if something points at it. */
interface StackObject extends AddressRange {
  /** The offsets of its pointers. */
  pointers: number[];
}

/** Offsets count from the canonical frame address. */
interface FrameMap {
  pointers: number[];
  objects: StackObject[];
}

export interface StackFrame extends AddressRange {
  point: CodePoint;
  /** Its canonical frame address. The frame itself ends after its arguments, which are above that. */
  base: number;
}

export interface ScannedStack {
  goroutine: Goroutine;
  words: RootWords;
  /** Innermost first. */
  frames: StackFrame[];
  /** The values in its registers, if it was running. */
  registers: number[];
}

export class StackScanner {
  private readonly process: GoProcess;
  private readonly walker: StackWalker;
  private readonly maps = new Map<CodePoint, FrameMap | null>();
  private readonly defer: Record<'fn' | 'link', number>;
  /** From the canonical frame address to the arguments, and to the end of the locals. */
  private readonly argumentsAt: number;
  private readonly localsEnd: number;

  constructor(process: GoProcess) {
    this.process = process;
    this.walker = new StackWalker(process);
    this.defer = process.types.offsets('_defer', 'fn', 'link');
    const hasLink = process.target.architecture.linkRegister !== null;
    [this.argumentsAt, this.localsEnd] = hasLink ? [WORD, -WORD] : [0, -2 * WORD];
  }

  scan(goroutine: Goroutine): ScannedStack {
    const { memory, layout } = this.process;
    const field = (name: keyof typeof layout.g): number => memory.word(goroutine.address + layout.g[name]);
    const low = field('stack.lo');
    const stack = { start: low, end: Math.min(field('stack.hi'), low + memory.extent(low)) };
    const [words, frames, objects] = [[] as number[], [] as StackFrame[], [] as StackObject[]];
    const add = (word: number): void => {
      if (word >= stack.start && word < stack.end && memory.word(word) !== 0) words.push(word);
    };
    const addAll = (from: number, to: number): void => {
      for (let word = Math.max(from, stack.start); word < Math.min(to, stack.end); word += WORD) add(word);
    };
    const start = this.walker.startOf(goroutine);
    const visit = (point: CodePoint, sp: number, base: number): void => {
      const [map, end] = [this.mapAt(point), base + this.argumentsAt + Math.max(0, point.func.argumentBytes)];
      frames.push({ point, base, start: sp, end });
      if (!map) return addAll(sp, end);
      for (const offset of map.pointers) add(base + offset);
      for (const one of map.objects)
        if (base + one.start >= sp) objects.push({ ...one, start: base + one.start, end: base + one.end });
    };
    if (this.walker.walk(goroutine, visit, start) !== 'complete')
      addAll(frames.at(-1)?.start ?? low, stack.end);

    const registers = Object.values(start?.registers ?? {});
    const pointers = [...registers, field('sched.ctxt'), field('_panic')];
    const defers = new Set([field('_defer')]);
    for (const record of defers) {
      if (record === 0) break;
      [this.defer.fn, this.defer.link].forEach((offset) => add(record + offset));
      pointers.push(memory.word(record + this.defer.fn));
      if (defers.size * WORD < stack.end - stack.start) defers.add(memory.word(record + this.defer.link));
    }
    objects.sort(byStart);
    const enter = (pointer: number): void => {
      const object = pointer >= stack.start && pointer < stack.end ? rangeAt(objects, pointer) : undefined;
      if (!object) return;
      for (const offset of object.pointers) add(object.start + offset);
      object.pointers = [];
    };
    pointers.forEach(enter);
    for (let at = 0; at < words.length; at++) enter(memory.word(words[at]));
    return { goroutine, words: new RootWords(stack, words), frames, registers };
  }

  /** Null if any word of the frame may be a pointer. */
  private mapAt(point: CodePoint): FrameMap | null {
    let map = this.maps.get(point);
    if (map === undefined) this.maps.set(point, (map = this.readMap(point)));
    return map;
  }

  private readMap({ func, lookupPc, spDelta, wasInterrupted, isInjected }: CodePoint): FrameMap | null {
    if (wasInterrupted || isInjected || func.argumentBytes < 0) return null;
    const { memory, table, image, module } = this.process;
    const dataOf = (index: number): number => (table.funcdata(func, index) ?? -image.bias) + image.bias;
    const index = lookupPc === func.entry ? 0 : Math.max(0, table.pcdata(func, PCDATA_STACK_MAP, lookupPc));
    const map: FrameMap = { pointers: [], objects: [] };
    const addMap = (address: number, startOf: (bits: number) => number): boolean => {
      const [count, bits] = [memory.i32(address), memory.i32(address + 4)];
      if (address === 0 || bits < 0 || bits * WORD > spDelta + func.argumentBytes) return false;
      const mask = address + 8 + index * Math.ceil(bits / 8);
      forEachBit(memory, mask, bits, (bit) => map.pointers.push(startOf(bits) + bit * WORD));
      return bits === 0 || index < count;
    };
    if (spDelta > WORD && !addMap(dataOf(FUNCDATA.locals), (bits) => this.localsEnd - bits * WORD))
      return null;
    if (func.argumentBytes > 0 && !addMap(dataOf(FUNCDATA.arguments), () => this.argumentsAt)) return null;
    const records = dataOf(FUNCDATA.objects);
    for (let at = 0; records !== 0 && at < Math.min(memory.word(records), MAX_STACK_OBJECTS); at++) {
      const field = (name: keyof typeof OBJECT_RECORD): number =>
        memory.i32(records + WORD + at * OBJECT_RECORD.bytes + OBJECT_RECORD[name]);
      // Up to 1.23, a negative length means that the mask is a program.
      if (field('pointerBytes') < 0) return null;
      const start = field('offset') + (field('offset') < 0 ? this.localsEnd : this.argumentsAt);
      const [pointers, count] = [
        [] as number[],
        Math.min(field('pointerBytes'), spDelta + func.argumentBytes) / WORD,
      ];
      forEachBit(memory, module.rodata + field('mask'), count, (bit) => pointers.push(bit * WORD));
      map.objects.push({ start, end: start + field('size'), pointers });
    }
    return map;
  }
}
