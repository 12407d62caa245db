import { fieldLabel, type Site } from '../../../models/heap.ts';
import type { Piece, TextRole, WholeValue, WholeValues } from '../../../models/whole-values.ts';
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

const isChunk = (known: string): boolean => known.endsWith('.Chunk') && SLICE_TYPES.includes(known);

function roleOf({ typeFullName }: Site): TextRole | null {
  if (typeFullName === 'ARR_WORDS') return 'storage';
  if (INDIRECTIONS.includes(typeFullName)) return 'link';
  const known = knownName(typeFullName);
  return known === 'list' || SLICE_TYPES.includes(known) || BYTE_ARRAY_BOXES.includes(known) ? 'value' : null;
}

/** Brent's method: the landmark moves on at each power of two. */
function cycleTest(): (closure: number) => boolean {
  let [landmark, count] = [0, 0];
  return (closure) => {
    if (closure === landmark) return true;
    count++;
    if ((count & (count - 1)) === 0) landmark = closure;
    return false;
  };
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
  private cellTable = -1;

  constructor(reader: ValueReader) {
    this.reader = reader;
  }

  /** A list is a String if its first evaluated element is a Char. */
  startsAt(first: number): boolean {
    for (let cell = first, step = 0; step < MAX_LEADING_THUNKS && this.isCell(cell); step++) {
      const code = this.codeIn(cell);
      if (code !== UNEVALUATED) return code !== NO_CHARACTER;
      cell = this.tail(cell);
    }
    return false;
  }

  /** Most strings are short, and are read without the cost of a generator. */
  pieces(first: number): Iterable<Piece> {
    let [cell, text] = [first, ''];
    for (
      let code = this.codeIn(cell);
      code >= 0 && text.length < SHORT_CHARACTERS;
      code = this.codeIn(cell)
    ) {
      text += String.fromCodePoint(code);
      cell = this.tail(cell);
      if (!this.isCell(cell)) return [text, ending(this.reader, cell)];
    }
    return this.anyPieces(first);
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
  const closure = reader.closures.settle(address);
  const constructor = reader.constructorAt(closure);
  if (!constructor) return byteArray(reader, closure);
  const { known, info, fullName } = constructor;
  if (known === 'list')
    return strings.startsAt(closure) ? { encoding: null, pieces: strings.pieces(closure) } : null;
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
      return known === 'list' || isChunk(known) ? (label) => label === TAIL : null;
    },
    open: (address) => (reader.process.blocks.isPinnedBlock(address) ? null : open(reader, strings, address)),
    bytes: (start, length) => reader.memory.bytes(start, length),
  };
}
