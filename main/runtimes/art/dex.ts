// Names and lines from a dex file. Whatever is damaged throws an `InputError`.
import { InputError } from '../../../shared/input/problems.ts';
import { firstIndex } from '../../../shared/util/binary-search.ts';
import { Cursor } from '../../io/cursor.ts';
import type { ByteSource } from '../../io/input-file.ts';
import type { JavaPlace } from './java-frames.ts';

export const DEX_MAGIC = 'dex\n';

/** Where the header has each table's length, followed by its offset; and the size of an entry. */
const TABLES = { strings: [56, 4], types: [64, 4], methods: [88, 8], classes: [96, 32] } as const;
const CLASS = { sourceFile: 16, data: 24 };
const CODE = { registers: 0, debugInfo: 8, unitCount: 12 };
const DEBUG = { end: 0, advancePc: 1, advanceLine: 2, setFile: 9, firstSpecial: 10 };
/** How many numbers follow each opcode about local variables, the prologue or the epilogue. */
const SKIPPED_OPERANDS: Record<number, number> = { 3: 3, 4: 4, 5: 1, 6: 1, 7: 0, 8: 0 };
const LINE_BASE = -4;
const LINE_RANGE = 15;
const NO_INDEX = 0xffff_ffff;
const MAX_STRING_UNITS = 0xffff;

export interface DexCode {
  offset: number;
  registers: number;
  /** Its length in 16-bit units, which is what positions count. */
  units: number;
}

export class DexFile {
  private readonly source: ByteSource;
  /** By type: the offset of its definition. */
  private definitions?: Map<number, number>;

  constructor(source: ByteSource) {
    this.source = source;
  }

  hasMethod(method: number): boolean {
    return method < this.at(TABLES.methods[0]).u32();
  }

  definesClassOf(method: number): boolean {
    return this.definitionOf(method) !== undefined;
  }

  /** Null for a native or abstract method, and for one that another file defines. */
  codeOf(method: number): DexCode | null {
    const definition = this.definitionOf(method);
    const data = definition === undefined ? 0 : this.at(definition + CLASS.data).u32();
    if (data === 0) return null;
    const input = this.at(data);
    const fields = input.uleb() + input.uleb();
    const lists = [input.uleb(), input.uleb()];
    for (let left = fields * 2; left > 0; left--) input.uleb();
    for (const count of lists) {
      for (let left = count, index = 0; left > 0; left--) {
        index += input.uleb();
        input.uleb();
        const offset = input.uleb();
        if (index !== method || offset === 0) continue;
        const registers = this.at(offset + CODE.registers).u16();
        return { offset, registers, units: this.at(offset + CODE.unitCount).u32() };
      }
    }
    return null;
  }

  placeOf(method: number, position: number | null): JavaPlace {
    const id = this.entry('methods', method);
    const descriptor = this.string(this.entry('types', id.u16()).u32());
    id.skip(2);
    const definition = this.definitionOf(method);
    const classFile = definition === undefined ? NO_INDEX : this.at(definition + CLASS.sourceFile).u32();
    const code = this.codeOf(method);
    const row = code && position !== null ? this.rowAt(code, position, classFile) : undefined;
    const file = row?.file ?? classFile;
    return {
      className: descriptor.replace(/^L(.*);$/s, '$1').replaceAll('/', '.'),
      method: this.string(id.u32()),
      file: file === NO_INDEX ? null : this.string(file),
      line: row?.line ?? null,
    };
  }

  /** As in ART, of several rows at the very position the first counts, and otherwise the last before it. */
  private rowAt(
    code: DexCode,
    position: number,
    classFile: number,
  ): { line: number; file: number } | undefined {
    const start = this.at(code.offset + CODE.debugInfo).u32();
    if (start === 0) return undefined;
    const input = this.at(start);
    const rows: { pc: number; line: number; file: number }[] = [];
    let [pc, line, file] = [0, input.uleb(), classFile];
    for (let parameters = input.uleb(); parameters > 0; parameters--) input.uleb();
    for (let opcode; pc <= position && (opcode = input.u8()) !== DEBUG.end;) {
      if (opcode === DEBUG.advancePc) pc += input.uleb();
      else if (opcode === DEBUG.advanceLine) line += input.sleb();
      else if (opcode === DEBUG.setFile) file = (input.uleb() - 1) >>> 0;
      else if (opcode < DEBUG.firstSpecial)
        for (let left = SKIPPED_OPERANDS[opcode]; left > 0; left--) input.uleb();
      else {
        line += LINE_BASE + ((opcode - DEBUG.firstSpecial) % LINE_RANGE);
        pc += Math.floor((opcode - DEBUG.firstSpecial) / LINE_RANGE);
        rows.push({ pc, line, file });
      }
    }
    const next = firstIndex(rows.length, (row) => rows[row].pc >= position);
    return rows.at(next)?.pc === position ? rows[next] : rows[next - 1];
  }

  private definitionOf(method: number): number | undefined {
    if (!this.definitions) {
      const definitions = new Map<number, number>();
      // A file cannot refer to more types than this.
      const count = Math.min(this.at(TABLES.classes[0]).u32(), 0x10000);
      for (let index = 0; index < count; index++) {
        const input = this.entry('classes', index);
        const { position } = input;
        definitions.set(input.u32(), position);
      }
      this.definitions = definitions;
    }
    return this.definitions.get(this.entry('methods', method).u16());
  }

  /** Modified UTF-8 spells each UTF-16 unit by itself, which no UTF-8 decoder accepts. */
  private string(index: number): string {
    const input = this.at(this.entry('strings', index).u32());
    const length = input.uleb();
    if (length > MAX_STRING_UNITS) throw new InputError('a name in a dex file is too long.');
    const next = (): number => input.u8() & 0x3f;
    const units = Array.from({ length }, () => {
      const lead = input.u8();
      if (lead < 0x80) return lead;
      return lead < 0xe0 ? ((lead & 0x1f) << 6) | next() : ((lead & 0xf) << 12) | (next() << 6) | next();
    });
    return String.fromCharCode(...units).toWellFormed();
  }

  private entry(table: keyof typeof TABLES, index: number): Cursor {
    const [place, entryBytes] = TABLES[table];
    const header = this.at(place);
    if (index >= header.u32()) throw new InputError(`a dex file has too few ${table}.`);
    return this.at(header.u32() + index * entryBytes);
  }

  private at(offset: number): Cursor {
    return new Cursor(this.source, offset);
  }
}
