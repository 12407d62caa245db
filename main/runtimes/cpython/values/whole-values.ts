// Strings, bytes and integers, whole.
import type { Site } from '../../../models/heap.ts';
import type { Piece, WholeValue, WholeValues } from '../../../models/whole-values.ts';
import type { Objects } from '../objects.ts';
import { type Characters, textOf } from '../strings.ts';

const CHARACTERS_IN_PIECE = 4096;

function* widePieces({ memory }: Objects, { start, length, width }: Characters): Generator<Piece> {
  for (let at = 0; at < length; at += CHARACTERS_IN_PIECE)
    yield (
      textOf(memory, { start: start + at * width, length: length - at, width }, CHARACTERS_IN_PIECE) ?? {
        gap: 'missing',
      }
    );
}

function open(objects: Objects, object: number): WholeValue | null {
  const bytes = objects.bytes(object);
  if (bytes) return { encoding: 'bytes', pieces: [{ start: bytes.start, bytes: bytes.length }] };
  if (objects.kindOf(object) !== 'str') {
    const isLong = objects.kindOf(object) === 'int' && Math.abs(objects.digits(object)) > 3;
    const integer = isLong ? objects.integer(object) : null;
    return integer === null ? null : { encoding: null, pieces: [String(integer)] };
  }
  const characters = objects.characters(object);
  if (!characters) return { encoding: null, pieces: [{ gap: 'missing' }] };
  const { start, length, width } = characters;
  if (width === 4) return { encoding: null, pieces: widePieces(objects, characters) };
  return { encoding: width === 1 ? 'latin1' : 'utf16le', pieces: [{ start, bytes: length * width }] };
}

export function pythonWholeValues(objects: Objects): WholeValues {
  return {
    roleOf: ({ category, counted }: Site) => (category === 'bytes' && counted ? 'value' : null),
    open: (address) => open(objects, address),
    bytes: (start, length) => objects.memory.bytes(start, length),
  };
}
