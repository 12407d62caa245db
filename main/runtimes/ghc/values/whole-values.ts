import { PAGE_BYTES } from '../../../target/memory.ts';
import { fieldLabel, type Site } from '../../../models/heap.ts';
import type { Piece, TextRole, WholeValue, WholeValues } from '../../../models/whole-values.ts';
import { cycleTest } from '../../cycle-test.ts';
import { WORD } from '../layout.ts';
import { characterAt } from './lists.ts';
import { BYTE_ARRAY_BOXES } from './preview.ts';
import { knownName, type ValueReader } from './reader.ts';
import { packedBytes, SLICE_TYPES } from './strings.ts';

const INDIRECTIONS = ['BLACKHOLE', 'IND', 'IND_STATIC'];
const TAIL = fieldLabel(1);
/** In place of a code point. */
const [UNEVALUATED, NO_CHARACTER] = [-1, -2];
const KNOWN_HEADS = 4096;
/** Few, since a search measures its work in pieces, and each character is a cell to read. */
const CHARACTERS_IN_PIECE = 16;
const SHORT_CHARACTERS = 64;
const MAX_LEADING_THUNKS = 256;
/** Turning more than this into digits would take many seconds. */
const MAX_INTEGER_BYTES = 2 ** 22;

const HALF = 2 ** 32;
const joined = (low: number, high: number): number => (high >>> 0) * HALF + (low >>> 0);
const pageIn = (low: number, high: number): number =>
  (high >>> 0) * (HALF / PAGE_BYTES) + (((low >>> 0) / PAGE_BYTES) | 0);
const indexIn = (low: number): number => (low & (PAGE_BYTES - 1)) >>> 2;

const isTail = (label: number): boolean => label === TAIL;
const isChunk = (known: string): boolean => known.endsWith('.Chunk') && SLICE_TYPES.includes(known);

function roleOf({ typeFullName }: Site): TextRole | null {
  if (typeFullName === 'ARR_WORDS') return 'storage';
  if (INDIRECTIONS.includes(typeFullName)) return 'link';
  const known = knownName(typeFullName);
  return known === 'list' || SLICE_TYPES.includes(known) || BYTE_ARRAY_BOXES.includes(known) ? 'value' : null;
}

/** What follows the last cell or chunk that could be read. */
function ending(reader: ValueReader, closure: number): Piece {
  const info = reader.closures.info(closure);
  if (!info) return { gap: 'missing' };
  return info.constructorName === null ? { gap: 'unevaluated' } : '';
}

/** A heap can have tens of millions of cells, so this decodes only the heads and tables that it has not just seen. */
class Strings {
  private readonly reader: ValueReader;
  private readonly heads = new Float64Array(KNOWN_HEADS).fill(-1);
  private readonly codes = new Int32Array(KNOWN_HEADS);
  /** With provenance, each place that builds a list has a table of its own. */
  private cellTable = NaN;
  private nil = -1;
  private readonly units = Array.from({ length: SHORT_CHARACTERS }, () => 0);

  constructor(reader: ValueReader) {
    this.reader = reader;
  }

  /** A quick test that is true only of cells. */
  hasLastTable(closure: number): boolean {
    return this.reader.memory.word(closure) === this.cellTable;
  }

  at(cell: number): WholeValue | null {
    const pieces = this.pieces(cell);
    return pieces && { encoding: null, pieces };
  }

  /** A list is a String if its first evaluated element is a Char. */
  private startsAt(first: number): boolean {
    for (let cell = first, step = 0; step < MAX_LEADING_THUNKS && this.isCell(cell); step++) {
      const code = this.codeIn(cell);
      if (code !== UNEVALUATED) return code !== NO_CHARACTER;
      cell = this.tail(cell);
    }
    return false;
  }

  /**
   * Null if the list is no String. Most are short, and are read with no generator and no string for each cell.
   * Addresses are floats, and slow, so it goes by the halves of words while it meets what it knows.
   */
  private pieces(first: number): Iterable<Piece> | null {
    const { closures, memory } = this.reader;
    const { heads, codes, units } = this;
    const head = closures.layout.headerBytes >>> 2;
    let [low, high] = [first | 0, (first / HALF) | 0];
    for (let length = 0; length < SHORT_CHARACTERS;) {
      const page = pageIn(low, high);
      const at = indexIn(low) + head;
      const headLow = memory.half(page, at);
      const slot = (headLow >>> 4) & (KNOWN_HEADS - 1);
      const isKnown = heads[slot] === joined(headLow, memory.half(page, at + 1));
      const code = isKnown ? codes[slot] : this.codeIn(joined(low, high));
      if (code === NO_CHARACTER && length === 0) return null;
      if (code < 0 || code > 0xffff) break;
      units[length++] = code;
      low = memory.half(page, at + 2) & ~7;
      high = memory.half(page, at + 3);
      if (joined(low, high) === this.nil) return [this.text(length)];
      const next = pageIn(low, high);
      if (joined(memory.half(next, indexIn(low)), memory.half(next, indexIn(low) + 1)) === this.cellTable)
        continue;
      const cell = closures.settle(closures.pointerAt(page * PAGE_BYTES + 4 * at + WORD));
      if (!this.isCell(cell)) {
        const end = ending(this.reader, cell);
        if (end === '') this.nil = cell;
        return [this.text(length), end];
      }
      low = cell | 0;
      high = (cell / HALF) | 0;
    }
    return this.startsAt(first) ? this.anyPieces(first) : null;
  }

  private text(length: number): string {
    return String.fromCharCode.apply(null, this.units.slice(0, length));
  }

  private *anyPieces(first: number): Generator<Piece> {
    const isCycle = cycleTest();
    let [cell, text] = [first, ''];
    do {
      if (isCycle(cell)) {
        yield* [text, { gap: 'cycle' }];
        return;
      }
      const code = this.codeIn(cell);
      if (code >= 0) text += String.fromCodePoint(code);
      if (code < 0 || text.length >= CHARACTERS_IN_PIECE) {
        yield text;
        if (code < 0) yield { gap: code === UNEVALUATED ? 'unevaluated' : 'missing' };
        text = '';
      }
      cell = this.tail(cell);
    } while (this.isCell(cell));
    yield text;
    yield ending(this.reader, cell);
  }

  private isCell(closure: number): boolean {
    const table = this.reader.memory.word(closure);
    if (table !== this.cellTable && this.reader.constructorAt(closure)?.known !== 'list') return false;
    this.cellTable = table;
    return true;
  }

  private tail(cell: number): number {
    const { closures, memory } = this.reader;
    const next = closures.field(cell, WORD);
    return memory.word(next) === this.cellTable ? next : closures.settle(next);
  }

  private codeIn(cell: number): number {
    const { reader, heads, codes } = this;
    const head = reader.memory.word(cell + reader.closures.layout.headerBytes);
    const slot = (head >>> 4) & (KNOWN_HEADS - 1);
    if (heads[slot] !== head) {
      const value = reader.child(cell, 0);
      const other = reader.constructorAt(value) || !reader.closures.info(value) ? NO_CHARACTER : UNEVALUATED;
      codes[slot] = characterAt(reader, value)?.codePointAt(0) ?? other;
      heads[slot] = head;
    }
    return codes[slot];
  }
}

function* chunks(reader: ValueReader, first: number): Generator<Piece> {
  const isCycle = cycleTest();
  let chunk = first;
  for (; isChunk(reader.constructorAt(chunk)?.known ?? ''); chunk = reader.child(chunk, 1)) {
    if (isCycle(chunk)) {
      yield { gap: 'cycle' };
      return;
    }
    yield packedBytes(reader, chunk) ?? { gap: 'missing' };
  }
  yield ending(reader, chunk);
}

function byteArray(reader: ValueReader, closure: number): WholeValue | null {
  if (reader.closures.info(closure)?.type.shape !== 'bytes') return null;
  return { encoding: 'bytes', pieces: [reader.array(closure) ?? { gap: 'missing' }] };
}

function bigInteger(reader: ValueReader, closure: number, sign: string): WholeValue | null {
  const limbs = reader.array(reader.child(closure, 0));
  if (!limbs || limbs.bytes > MAX_INTEGER_BYTES) return null;
  const hex = reader.memory.bytes(limbs.start, limbs.bytes).reverse().toString('hex');
  return { encoding: null, pieces: [`${sign}${BigInt(`0x0${hex}`)}`] };
}

function open(reader: ValueReader, strings: Strings, address: number): WholeValue | null {
  if (strings.hasLastTable(address)) return strings.at(address);
  const closure = reader.closures.settle(address);
  const constructor = reader.constructorAt(closure);
  if (!constructor) return byteArray(reader, closure);
  const { known, info, fullName } = constructor;
  if (known === 'list') return strings.at(closure);
  if (BYTE_ARRAY_BOXES.includes(known)) return byteArray(reader, reader.child(closure, 0));
  if ((known === 'Integer' || known === 'Natural') && info.pointers > 0)
    return bigInteger(reader, closure, fullName.endsWith('.IN') ? '-' : '');
  if (!SLICE_TYPES.includes(known)) return null;
  const packed = packedBytes(reader, closure);
  return {
    encoding: packed?.encoding ?? 'bytes',
    pieces: isChunk(known) ? chunks(reader, closure) : [packed ?? { gap: 'missing' }],
  };
}

export function ghcWholeValues(reader: ValueReader): WholeValues {
  const strings = new Strings(reader);
  return {
    roleOf,
    isPartEdge({ typeFullName }) {
      const known = knownName(typeFullName);
      return known === 'list' || isChunk(known) ? isTail : null;
    },
    open: (address) => (reader.process.blocks.isPinnedBlock(address) ? null : open(reader, strings, address)),
    bytes: (start, length) => reader.memory.bytes(start, length),
  };
}
