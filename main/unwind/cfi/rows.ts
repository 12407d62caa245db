// Runs a function's call frame instructions up to one address, and reduces that row to a rule.
import { InputError } from '../../../shared/input/problems.ts';
import { Cursor } from '../../io/cursor.ts';
import type { AddressRange } from '../../target/module.ts';
import { type Expression, readExpression } from '../expression.ts';
import { makeRule, type Recovery, type Rule } from '../rule.ts';
import type { Fde, FrameSection } from './frame-section.ts';

type Cell = Recovery | { register: number; kind: 'saved'; offset: number };

interface Row {
  cfaRegister: number;
  cfaOffset: number;
  cfaExpression: Expression | null;
  /** By register. */
  cells: (Cell | undefined)[];
}

const CFA = {
  nop: 0x00, setLoc: 0x01, advance1: 0x02, advance2: 0x03, advance4: 0x04, offsetExtended: 0x05,
  restoreExtended: 0x06, undefined: 0x07, sameValue: 0x08, register: 0x09, rememberState: 0x0a, restoreState: 0x0b,
  defCfa: 0x0c, defCfaRegister: 0x0d, defCfaOffset: 0x0e, defCfaExpression: 0x0f, expression: 0x10,
  offsetExtendedSf: 0x11, defCfaSf: 0x12, defCfaOffsetSf: 0x13, valOffset: 0x14, valOffsetSf: 0x15,
  valExpression: 0x16, negateRaStateWithPc: 0x2c, negateRaState: 0x2d, argsSize: 0x2e, negativeOffset: 0x2f,
  advance: 0x40, offset: 0x80, restore: 0xc0,
}; // prettier-ignore
const MAX_REMEMBERED = 256;

const copyOf = (row: Row): Row => ({ ...row, cells: [...row.cells] });

/** Null if the instruction sets no register's cell. */
function readCell(input: Cursor, code: number, low: number, factor: number): Cell | null {
  switch (code) {
    case CFA.offset:
      return { register: low, kind: 'saved', offset: input.uleb() * factor };
    case CFA.offsetExtended:
      return { register: input.uleb(), kind: 'saved', offset: input.uleb() * factor };
    case CFA.offsetExtendedSf:
      return { register: input.uleb(), kind: 'saved', offset: input.sleb() * factor };
    case CFA.negativeOffset:
      return { register: input.uleb(), kind: 'saved', offset: -input.uleb() * factor };
    case CFA.valOffset:
      return { register: input.uleb(), kind: 'value', offset: input.uleb() * factor };
    case CFA.valOffsetSf:
      return { register: input.uleb(), kind: 'value', offset: input.sleb() * factor };
    case CFA.undefined:
      return { register: input.uleb(), kind: 'undefined' };
    case CFA.register:
      return { register: input.uleb(), kind: 'copy', from: input.uleb() };
    case CFA.sameValue: {
      const register = input.uleb();
      return { register, kind: 'copy', from: register };
    }
    case CFA.expression:
      return { register: input.uleb(), kind: 'saved-at', expression: readExpression(input) };
    case CFA.valExpression:
      return { register: input.uleb(), kind: 'computed', expression: readExpression(input) };
    default:
      return null;
  }
}

/** False if the instruction does not change the CFA. */
function readCfa(input: Cursor, code: number, factor: number, row: Row): boolean {
  const setsBoth = code === CFA.defCfa || code === CFA.defCfaSf;
  if (setsBoth || code === CFA.defCfaRegister) {
    row.cfaRegister = input.uleb();
    row.cfaExpression = null;
  }
  if (code === CFA.defCfa || code === CFA.defCfaOffset) row.cfaOffset = input.uleb();
  else if (code === CFA.defCfaSf || code === CFA.defCfaOffsetSf) row.cfaOffset = input.sleb() * factor;
  else if (code === CFA.defCfaExpression) row.cfaExpression = readExpression(input);
  else return code === CFA.defCfaRegister;
  return true;
}

/** With the addresses that have the same row. */
function rowAt(
  section: FrameSection,
  fde: Fde,
  pc: number,
  registerCount: number,
): AddressRange & { row: Row } {
  const { cie } = fde;
  let row: Row = { cfaRegister: registerCount, cfaOffset: 0, cfaExpression: null, cells: [] };
  let location = fde.firstPc;
  let reached = location;
  const remembered: Row[] = [];
  for (const { start, end } of [cie, fde]) {
    const initial = copyOf(row);
    for (const input = new Cursor(section.contents.source, start); input.position < end && location <= pc;) {
      if (location > reached) reached = location;
      const byte = input.u8();
      const code = byte & 0xc0 || byte;
      const low = byte & 0x3f;
      if (code === CFA.advance) {
        location += low * cie.codeAlignment;
        continue;
      }
      const cell = readCell(input, code, low, cie.dataAlignment);
      if (cell) {
        if (cell.register < registerCount) row.cells[cell.register] = cell;
      } else if (readCfa(input, code, cie.dataAlignment, row)) continue;
      else if (code >= CFA.advance1 && code <= CFA.advance4) {
        location += input.unsigned(2 ** (code - CFA.advance1)) * cie.codeAlignment;
      } else if (code === CFA.setLoc) location = section.readAddress(input, cie);
      else if (code === CFA.restore || code === CFA.restoreExtended) {
        const register = code === CFA.restore ? low : input.uleb();
        if (register < registerCount) row.cells[register] = initial.cells[register];
      } else if (code === CFA.rememberState && remembered.length < MAX_REMEMBERED)
        remembered.push(copyOf(row));
      else if (code === CFA.restoreState) row = remembered.pop() ?? row;
      else if (code === CFA.argsSize) input.uleb();
      // Signatures are cleared from every return address, so it does not matter which have one.
      else if (code !== CFA.nop && code !== CFA.negateRaState && code !== CFA.negateRaStateWithPc) {
        throw new InputError('an instruction is of an unknown kind.');
      }
    }
  }
  return { row, start: reached, end: location > pc ? location : fde.endPc };
}

export interface RuleRange extends AddressRange {
  rule: Rule;
}

/** Registers from `registerCount` on, which hold no addresses, are left out. */
export function ruleFrom(section: FrameSection, fde: Fde, pc: number, registerCount: number): RuleRange {
  const { returnRegister, isSignal } = fde.cie;
  if (returnRegister >= registerCount) throw new InputError('a return address is in an unknown register.');
  const { row, start, end } = rowAt(section, fde, pc, registerCount);
  const { cfaRegister, cfaOffset, cfaExpression, cells } = row;
  const saved: number[] = [];
  const others: Recovery[] = [];
  for (const cell of cells) {
    if (cell?.kind === 'saved') saved.push(cell.register, cell.offset);
    else if (cell) others.push(cell);
  }
  const isOutermost = cells[returnRegister]?.kind === 'undefined';
  const rest = { cfaExpression, saved, others, isSignal, isOutermost };
  return { start, end, rule: makeRule(cfaRegister, cfaOffset, returnRegister, rest) };
}
