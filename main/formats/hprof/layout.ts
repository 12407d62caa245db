// What the second pass needs to know of a class to read its instances quickly.
import { isReferent, type JavaClass, type Slot, slotsOf } from './classes.ts';
import { isCollection, isText, STACK_CHUNK } from './names.ts';
import { bytesOfType, INT, REFERENCE } from './sub-records.ts';

const PLAIN = 0;
export const WEAK = 1;
/** If it leads to an array, that is where the object keeps its contents. */
export const STORAGE = 2;

const STORAGE_FIELDS = new Set(
  'elementData elements table array queue items a mArray mHashes mKeys mValues'.split(' '),
);

export interface Layout {
  /** For each reference: its offset, its label, and `PLAIN`, `WEAK` or `STORAGE`. */
  references: Int32Array;
  fieldBytes: number;
  size: number;
  /** For a virtual thread's stack chunk, the offset of the field that counts its words. Else -1. */
  stackWordsAt: number;
}

function meaningOf(slot: Slot): number {
  const { name, declarer } = slot;
  if (isReferent(slot)) return WEAK;
  if (name === 'value') return isText(declarer) ? STORAGE : PLAIN;
  return STORAGE_FIELDS.has(name) && isCollection(declarer) ? STORAGE : PLAIN;
}

export function layoutOf(
  lineage: JavaClass[],
  idSize: number,
  nameOf: (nameId: number, label: number) => string,
  size: number,
): Layout {
  const slots = slotsOf(lineage, idSize, nameOf);
  const references = slots.flatMap((slot) =>
    slot.type === REFERENCE ? [slot.offset, slot.label, meaningOf(slot)] : [],
  );
  const fieldBytes = slots.reduce((sum, { type }) => sum + bytesOfType(type, idSize), 0);
  const stackWords = slots.find(
    ({ declarer, name, type }) => declarer === STACK_CHUNK && name === 'size' && type === INT,
  );
  return {
    references: Int32Array.from(references),
    fieldBytes,
    size,
    stackWordsAt: stackWords?.offset ?? -1,
  };
}
