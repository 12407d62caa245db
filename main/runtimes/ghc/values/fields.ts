import type { Field, Fields } from '../../../models/contents.ts';
import { elementLabel, fieldLabel, slotLabel } from '../../../models/heap.ts';
import type { Info } from '../info-tables.ts';
import { LABEL } from '../labels.ts';
import { WORD } from '../layout.ts';
import { Scanner } from '../scanner.ts';
import { showNumber, showWord } from './numbers.ts';
import type { ValueReader } from './reader.ts';

/** What the tracer sees of a closure or frame, constants included, and the closure's size. */
export function scanPointers(
  { closures, process }: ValueReader,
  address: number,
  info: Info,
): { pointers: (Field & { value: number })[]; size: number } {
  const pointers: (Field & { value: number })[] = [];
  const scanner = new Scanner(closures, process.running, {
    pointer: (pointer, label) => pointers.push({ label, value: closures.follow(pointer), weak: false }),
    weakPointer: (pointer, label) => pointers.push({ label, value: closures.follow(pointer), weak: true }),
    frame: (frame) => pointers.push({ label: LABEL.frame, value: frame, weak: false }),
    damaged: () => {},
  });
  return { size: scanner.scan(address, info), pointers };
}

/** The run of numbered words, pointers or not, that a closure or frame ends with. */
function numberedWords(
  reader: ValueReader,
  address: number,
  info: Info,
  size: number,
): { start: number; count: number; label: (index: number) => number } {
  const { shape, name, category } = info.type;
  if (shape === 'frame') return { start: address + WORD, count: info.pointerMap.length, label: slotLabel };
  if (shape === 'function-frame') {
    const count = Math.min(reader.memory.word(address + WORD), reader.memory.extent(address) / WORD, 2 ** 16);
    return { start: address + 3 * WORD, count, label: slotLabel };
  }
  if (shape === 'application') {
    const start = address + reader.closures.layout.headerBytes + (name === 'AP' ? 3 : 2) * WORD;
    return { start, count: (address + size - start) / WORD, label: slotLabel };
  }
  const count = category === 'mutable' ? 0 : info.pointers + reader.unboxedCount(address, info);
  return { start: address + size - (info.pointers + info.nonPointers) * WORD, count, label: fieldLabel };
}

function namedFields(reader: ValueReader, address: number, info: Info): Field[] {
  const { pointers, size } = scanPointers(reader, address, info);
  const { start, count, label } = numberedWords(reader, address, info, size);
  // A number's box tells the type and width of its word.
  const constructor = reader.constructorAt(address);
  const number = constructor && showNumber(reader, address, constructor);
  const byLabel = new Map(pointers.map((field) => [field.label, field]));
  const numbered = Array.from(
    { length: count },
    (_, index): Field =>
      byLabel.get(label(index)) ?? {
        label: label(index),
        ...(label === fieldLabel && { name: `word ${index - info.pointers + 1}` }),
        value: number ?? showWord(reader.bits(start + index * WORD)),
        weak: false,
      },
  );
  const placed = new Set(numbered);
  const others = pointers.filter((field) => !placed.has(field));
  // The globals of its code are not in the object, so they come last.
  const isCode = (field: Field): boolean => field.label === LABEL.code;
  return [...others.filter((field) => !isCode(field)), ...numbered, ...others.filter(isCode)];
}

export function readFields(reader: ValueReader, address: number): Fields {
  const info = reader.closures.info(address);
  const array = info?.type.shape === 'bytes' ? null : reader.array(address);
  return {
    named: info && !array ? namedFields(reader, address, info) : [],
    elementCount: array ? array.bytes / WORD : 0,
    element: (index) => ({
      label: elementLabel(index),
      value: reader.closures.pointerAt((array?.start ?? 0) + index * WORD),
      weak: false,
    }),
  };
}
