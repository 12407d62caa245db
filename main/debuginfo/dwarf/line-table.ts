// Runs a unit's line program once, and keeps its rows.
import { firstIndex } from '../../../shared/util/binary-search.ts';
import type { Cursor } from '../../io/cursor.ts';
import { IntList } from '../../models/columns.ts';
import { RangeIndex } from '../range-index.ts';
import { LineHeader } from './line-header.ts';
import type { Unit } from './unit.ts';

const LNS = {
  extended: 0, copy: 1, advancePc: 2, advanceLine: 3, setFile: 4, setColumn: 5, constAddPc: 8, fixedAdvancePc: 9,
} as const; // prettier-ignore
const LNE_END_SEQUENCE = 1;
const LNE_SET_ADDRESS = 2;

/** A row is its address less the start of its sequence, then file, line and column. */
const ROW_FIELDS = 4;
const MAX_EXPECTED_VALUES = 2 ** 22;

export interface SourcePosition {
  file: string | null;
  line: number | null;
  column: number | null;
}

interface Sequence {
  start: number;
  /** An index into `rows`. */
  first: number;
  rowCount: number;
}

export class LineTable {
  private readonly header: LineHeader;
  private readonly rows: IntList;
  private readonly sequences = new RangeIndex<Sequence>();

  constructor(unit: Unit, offset: number) {
    const cursor = unit.file.cursor('.debug_line', offset);
    this.header = new LineHeader(unit, cursor);
    const { programStart, programEnd } = this.header;
    // A row takes about as many bytes as it has fields.
    this.rows = new IntList(Math.min(Math.max(programEnd - programStart, 0), MAX_EXPECTED_VALUES));
    cursor.position = programStart;
    while (cursor.position < programEnd) {
      const first = this.rows.length;
      const { start, end } = this.readSequence(cursor);
      const rowCount = (this.rows.length - first) / ROW_FIELDS;
      if (unit.file.isLive(start, end)) this.sequences.add(start, end, { start, first, rowCount });
      else this.rows.length = first;
    }
  }

  at(address: number): SourcePosition | null {
    const sequence = this.sequences.at(address);
    if (!sequence) return null;
    const { start, first, rowCount } = sequence;
    const { values } = this.rows;
    const next = firstIndex(rowCount, (row) => start + values[first + row * ROW_FIELDS] > address);
    const at = first + (next - 1) * ROW_FIELDS;
    return this.position(values[at + 1], values[at + 2], values[at + 3]);
  }

  /** Line and column 0 mean that the compiler did not say. */
  position(file: number, line: number, column: number): SourcePosition {
    return { file: this.header.path(file), line: line > 0 ? line : null, column: column > 0 ? column : null };
  }

  /** Appends the rows of one sequence. If it has none or no end, its range is empty. */
  private readSequence(cursor: Cursor): { start: number; end: number } {
    const { programEnd, instructionBytes, lineBase, lineRange, opcodeBase, operandCounts } = this.header;
    const { rows } = this;
    let start = Infinity;
    let address = 0;
    let file = 1;
    let line = 1;
    let column = 0;
    while (cursor.position < programEnd) {
      const opcode = cursor.u8();
      if (opcode >= opcodeBase || opcode === LNS.copy) {
        if (opcode >= opcodeBase) {
          address += Math.floor((opcode - opcodeBase) / lineRange) * instructionBytes;
          line += lineBase + ((opcode - opcodeBase) % lineRange);
        }
        if (start === Infinity) start = address;
        rows.pushPair(address - start, file);
        rows.pushPair(line, column);
      } else if (opcode === LNS.extended) {
        const next = cursor.uleb() + cursor.position;
        const kind = next > cursor.position ? cursor.u8() : 0;
        if (kind === LNE_SET_ADDRESS) address = cursor.u64();
        cursor.position = next;
        if (kind === LNE_END_SEQUENCE) return { start, end: address };
      } else if (opcode === LNS.setColumn) column = cursor.uleb();
      else if (opcode === LNS.advanceLine) line += cursor.sleb();
      else if (opcode === LNS.advancePc) address += cursor.uleb() * instructionBytes;
      else if (opcode === LNS.setFile) file = cursor.uleb();
      else if (opcode === LNS.constAddPc)
        address += Math.floor((255 - opcodeBase) / lineRange) * instructionBytes;
      else if (opcode === LNS.fixedAdvancePc) address += cursor.u16();
      else for (let count = operandCounts[opcode - 1]; count > 0; count--) cursor.uleb();
    }
    return { start, end: start };
  }
}
