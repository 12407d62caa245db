import { fieldLabel, type Site } from '../../../models/heap.ts';
import type { Piece, TextRole, WholeValue, WholeValues } from '../../../models/whole-values.ts';
import type { Info } from '../info-tables.ts';
import { knownName, type ValueReader } from './reader.ts';
import { packedBytes, SLICE_TYPES } from './strings.ts';

const BYTE_ARRAY_BOXES = ['ShortByteString', 'ByteArray', 'MutableByteArray'];
const INDIRECTIONS = ['BLACKHOLE', 'IND', 'IND_STATIC'];
const TAIL = fieldLabel(1);
const LAST_CODE_POINT = 0x10ffff;
const CHARACTERS_IN_PIECE = 1024;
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

function* characters(reader: ValueReader, first: number): Generator<Piece> {
  const { closures, memory } = reader;
  const [cons, isCycle] = [closures.info(first), cycleTest()];
  const codes: number[] = [];
  let cell = first;
  let char: Info | null = null;
  const taken = (): string => String.fromCodePoint(...codes.splice(0));
  // With provenance, each place that builds a list has a table of its own.
  for (let info = cons; info === cons || reader.constructorAt(cell)?.known === 'list';) {
    if (isCycle(cell)) return yield* [taken(), { gap: 'cycle' }];
    const head = reader.child(cell, 0);
    const headInfo = closures.info(head);
    if (headInfo !== char && reader.constructorAt(head)?.known === 'Char') char = headInfo;
    const code = char && headInfo === char ? memory.u32(head + closures.layout.headerBytes) : Infinity;
    if (code <= LAST_CODE_POINT) {
      if (codes.push(code) === CHARACTERS_IN_PIECE) yield taken();
    } else if (headInfo?.constructorName) return yield taken();
    else yield* [taken(), ending(reader, head)];
    cell = reader.child(cell, 1);
    info = closures.info(cell);
  }
  yield taken();
  yield ending(reader, cell);
}

/** A list is a String if its first evaluated element is a Char. */
function isString(reader: ValueReader, first: number): boolean {
  let cell = first;
  for (let step = 0; step < CHARACTERS_IN_PIECE && reader.constructorAt(cell)?.known === 'list'; step++) {
    const head = reader.constructorAt(reader.child(cell, 0));
    if (head) return head.known === 'Char';
    cell = reader.child(cell, 1);
  }
  return false;
}

function* chunks(reader: ValueReader, first: number): Generator<Piece> {
  const isCycle = cycleTest();
  let chunk = first;
  for (; isChunk(reader.constructorAt(chunk)?.known ?? ''); chunk = reader.child(chunk, 1)) {
    if (isCycle(chunk)) return yield { gap: 'cycle' };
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

function open(reader: ValueReader, address: number): WholeValue | null {
  const closure = reader.closures.settle(address);
  const constructor = reader.constructorAt(closure);
  if (!constructor) return byteArray(reader, closure);
  const { known, info, fullName } = constructor;
  if (known === 'list')
    return isString(reader, closure) ? { encoding: null, pieces: characters(reader, closure) } : null;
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
  return {
    roleOf,
    isPartEdge({ typeFullName }) {
      const known = knownName(typeFullName);
      return known === 'list' || isChunk(known) ? (label) => label === TAIL : null;
    },
    open: (address) => (reader.process.blocks.isPinnedBlock(address) ? null : open(reader, address)),
    bytes: (start, length) => reader.memory.bytes(start, length),
  };
}
