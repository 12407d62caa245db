// From a code object and an instruction to a frame with a name and a line.
import { wholeLine } from '../../../shared/source/location.ts';
import { plainFrame } from '../../models/frames.ts';
import type { FrameRecord } from '../../models/stacks.ts';
import type { Memory } from '../../target/memory.ts';
import { pointerAt, WORD } from '../../unwind/shadow/list.ts';
import type { Layout } from './layouts.ts';
import { decodeLines } from './line-table.ts';

// The same in every version.
const LENGTH = 16;
const STRING_STATE = 32;
const BYTES_DATA = 32;
const CODE_FLAGS = 48;
const FIRST_TRACEABLE_BEFORE_BYTECODE = 16;
const COMPACT = 1 << 5;
const ASCII = 1 << 6;

const MAX_CHARACTERS = 4096;
const MAX_LINE_TABLE_BYTES = 2 ** 24;
const FLAVOURS = Object.entries({ generator: 0x20, coroutine: 0x180, 'async generator': 0x200 });
const STANDARD_LIBRARY = /^<frozen |\/lib(?:64)?\/python3\.\d+\/(?!(?:site|dist)-packages\/)/;

function stringAt(memory: Memory, layout: Layout, string: number): string | null {
  const state = memory.u32(string + STRING_STATE);
  const length = memory.word(string + LENGTH);
  const width = (state >> 2) & 7;
  const afterHeader = string + layout.asciiText + (state & COMPACT && state & ASCII ? 0 : layout.wideTextGap);
  const text = state & COMPACT ? afterHeader : pointerAt(memory, afterHeader);
  if (![1, 2, 4].includes(width) || length > MAX_CHARACTERS || !memory.has(text, length * width)) return null;
  const bytes = memory.bytes(text, length * width);
  const points = Array.from({ length }, (_, at) => bytes.readUIntLE(at * width, width));
  return points.some((point) => point > 0x10ffff) ? null : String.fromCodePoint(...points).toWellFormed();
}

export class Code {
  private readonly bytecode: number;
  /** Before this offset a frame is still being set up. */
  private readonly firstTraceable: number;
  private readonly name: string;
  private readonly file: string;
  private readonly flavour: string | null;
  private readonly lineAt: (offset: number) => number | null;
  private readonly records = new Map<number | null, FrameRecord>();

  /** Null if no code object is there. */
  static read(memory: Memory, layout: Layout, address: number): Code | null {
    if (address % WORD !== 0 || !memory.has(address, layout.bytecode)) return null;
    const name = stringAt(memory, layout, pointerAt(memory, address + layout.qualifiedName));
    return name === null ? null : new Code(memory, layout, address, name);
  }

  private constructor(memory: Memory, layout: Layout, address: number, name: string) {
    const flags = memory.u32(address + CODE_FLAGS);
    const table = pointerAt(memory, address + layout.lineTable);
    const tableBytes = memory.word(table + LENGTH);
    this.name = name;
    this.file = stringAt(memory, layout, pointerAt(memory, address + layout.file)) ?? '';
    this.flavour = FLAVOURS.find(([, mask]) => flags & mask)?.[0] ?? null;
    this.bytecode = address + layout.bytecode;
    this.firstTraceable = 2 * memory.i32(this.bytecode - FIRST_TRACEABLE_BEFORE_BYTECODE);
    this.lineAt = decodeLines(
      memory.bytes(table + BYTES_DATA, tableBytes > MAX_LINE_TABLE_BYTES ? 0 : tableBytes),
      memory.i32(address + layout.firstLine),
    );
  }

  /** Null where Python's own tracebacks leave the frame out, as they do the shim around `__init__`. */
  frameAt(instruction: number): FrameRecord | null {
    const { name, file, flavour, records } = this;
    const offset = instruction - this.bytecode;
    if (flavour === null && offset < this.firstTraceable) return null;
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
}
