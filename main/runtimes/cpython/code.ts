// From a code object and an instruction to a frame with a name and a line.
import { wholeLine } from '../../../shared/source/location.ts';
import { plainFrame } from '../../models/frames.ts';
import type { FrameRecord } from '../../models/stacks.ts';
import type { Memory } from '../../target/memory.ts';
import { pointerAt, WORD } from '../../unwind/shadow/list.ts';
import type { Layout } from './layouts.ts';
import { decodeLines } from './line-table.ts';
import { nameAt } from './strings.ts';
import { STANDARD_LIBRARY } from './library-files.ts';

// From the end of an object's header.
const BYTES_DATA = 16;
const CODE_FLAGS = 32;
const FIRST_TRACEABLE_BEFORE_BYTECODE = 16;

const MAX_LINE_TABLE_BYTES = 2 ** 24;
const FLAVOURS = Object.entries({ generator: 0x20, coroutine: 0x180, 'async generator': 0x200 });

export class Code {
  readonly name: string;
  readonly file: string;
  readonly firstLine: number;
  private readonly memory: Memory;
  private readonly layout: Layout;
  private readonly address: number;
  private readonly bytecode: number;
  /** Before this offset a frame is still being set up. */
  private readonly firstTraceable: number;
  private readonly flavour: string | null;
  private readonly lineAt: (offset: number) => number | null;
  private readonly records = new Map<number | null, FrameRecord>();

  /** Null if no code object is there. */
  static read(memory: Memory, layout: Layout, address: number): Code | null {
    if (address % WORD !== 0 || !memory.has(address, layout.bytecode)) return null;
    const name = nameAt(memory, layout, pointerAt(memory, address + layout.qualifiedName));
    return name === null ? null : new Code(memory, layout, address, name);
  }

  private constructor(memory: Memory, layout: Layout, address: number, name: string) {
    const flags = memory.u32(address + layout.header + CODE_FLAGS);
    const table = pointerAt(memory, address + layout.lineTable);
    const tableBytes = memory.word(table + layout.header);
    [this.memory, this.layout, this.address, this.name] = [memory, layout, address, name];
    this.firstLine = memory.i32(address + layout.firstLine);
    this.file = nameAt(memory, layout, pointerAt(memory, address + layout.file)) ?? '';
    this.flavour = FLAVOURS.find(([, mask]) => flags & mask)?.[0] ?? null;
    this.bytecode = address + layout.bytecode;
    this.firstTraceable =
      2 * memory.i32(this.bytecode - FIRST_TRACEABLE_BEFORE_BYTECODE - (layout.threadBytecode ? WORD : 0));
    this.lineAt = decodeLines(
      memory.bytes(table + layout.header + BYTES_DATA, tableBytes > MAX_LINE_TABLE_BYTES ? 0 : tableBytes),
      this.firstLine,
    );
  }

  /** Of a frame that runs it. Null where Python's own tracebacks leave the frame out, as they do the shim around `__init__`. */
  frameAt(frame: number): FrameRecord | null {
    const offset = this.offsetOf(frame);
    return this.flavour === null && offset < this.firstTraceable ? null : this.recordAt(offset);
  }

  recordAt(offset: number): FrameRecord {
    const { name, file, flavour, records } = this;
    const line = this.lineAt(offset);
    const record =
      records.get(line) ??
      plainFrame(name, {
        category: STANDARD_LIBRARY.test(file) ? 'runtime' : 'frame',
        module: 'Python',
        location: file && line !== null && line > 0 ? wholeLine(file, line) : null,
        type: flavour,
      });
    records.set(line, record);
    return record;
  }

  /** Of the instruction that a frame is at, in bytes. */
  offsetOf(frame: number): number {
    return pointerAt(this.memory, frame + this.layout.instruction) - this.bytecodeOf(frame);
  }

  private bytecodeOf(frame: number): number {
    const [{ memory }, { threadBytecode }] = [this, this.layout];
    if (!threadBytecode) return this.bytecode;
    const copies = pointerAt(memory, this.address + threadBytecode.copies);
    return pointerAt(memory, copies + WORD * (1 + memory.u32(frame + threadBytecode.index)));
  }
}
