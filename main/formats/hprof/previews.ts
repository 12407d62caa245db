import { plural } from '../../../shared/text/format.ts';
import { type StoredHeap, targetOf } from '../../models/heap.ts';
import { NO_OBJECT } from './id-index.ts';
import { isCollection, isText } from './names.ts';
import { bytesOfType, CHAR, FLOAT, REFERENCE } from './sub-records.ts';
import type { Characters, Elements, Values } from './values.ts';

const MAX_CHARACTERS = 200;
const MAX_ELEMENTS = 12;
/** Such as a synchronised view of a set that is made of a map. */
const MAX_WRAPPERS = 4;

const BOX =
  /^java\.(lang\.(Boolean|Character|Byte|Short|Integer|Long|Float|Double)|util\.concurrent\.atomic\.Atomic(Integer|Long))$/;
const SIZE_FIELDS = ['size', 'elementCount', 'count', 'mSize'];
const WRAPPED_FIELDS = ['map', 'm', 'c', 'al'];

/** The shortest decimal that is still that float, as Java prints it. */
function floatText(value: number): string {
  for (let digits = 1; digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
  return String(Number(value.toPrecision(9)));
}

export class Previews {
  private readonly values: Values;
  private readonly heap: StoredHeap;

  constructor(values: Values, heap: StoredHeap) {
    this.values = values;
    this.heap = heap;
  }

  of(object: number): string | null {
    const { values } = this;
    const { typeFullName, category, fullName } = this.heap.siteOf(object);
    if (category === 'global') return fullName;
    const characters = isText(typeFullName) || typeFullName === 'char[]' ? values.characters(object) : null;
    if (characters) return this.quoted(characters);
    const elements = values.elements(object);
    if (elements) return this.array(elements);
    const boxed = BOX.test(typeFullName) ? values.field(object, 'value') : undefined;
    if (boxed && boxed.type !== REFERENCE) return this.primitive(boxed.type, boxed.offset);
    if (category !== 'collection') return this.enumName(object);
    const size = this.sizeOf(object);
    return size === null ? null : plural(size, 'entry', 'entries');
  }

  primitive(type: number, offset: number): string {
    const value = this.values.primitive(type, offset);
    if (type === CHAR) return `'${JSON.stringify(String.fromCharCode(Number(value))).slice(1, -1)}'`;
    return type === FLOAT ? floatText(Number(value)) : String(value);
  }

  private quoted(characters: Characters): string {
    const text = this.values.text(characters, MAX_CHARACTERS);
    return JSON.stringify(characters.length > MAX_CHARACTERS ? `${text.toWellFormed()}…` : text);
  }

  private array({ type, length, offset }: Elements): string {
    const count = plural(length, 'element');
    if (type === REFERENCE || offset === null) return count;
    const shown = Array.from({ length: Math.min(length, MAX_ELEMENTS) }, (_, index) =>
      this.primitive(type, offset + index * bytesOfType(type, 0)),
    ).join(', ');
    return length > MAX_ELEMENTS ? `${count}: [${shown}, …]` : `[${shown}]`;
  }

  private enumName(object: number): string | null {
    const { values } = this;
    if (values.field(object, 'ordinal')?.declarer !== 'java.lang.Enum') return null;
    const name = values.characters(values.reference(object, 'name'));
    return name && values.text(name, MAX_CHARACTERS);
  }

  private sizeOf(start: number): number | null {
    const { values } = this;
    for (let object = start, depth = 0; object !== NO_OBJECT && depth < MAX_WRAPPERS; depth++) {
      const size = this.ownSize(object);
      if (size !== null) return size;
      const wrapped = WRAPPED_FIELDS.map((name) => values.reference(object, name));
      object =
        wrapped.find((each) => each !== NO_OBJECT && isCollection(this.heap.siteOf(each).typeFullName)) ??
        NO_OBJECT;
    }
    return null;
  }

  private ownSize(object: number): number | null {
    const { values } = this;
    const lengthOf = (name: string): number | null =>
      values.elements(values.reference(object, name))?.length ?? null;
    const base = values.number(object, 'baseCount');
    if (base !== null) return base + this.cellSum(values.reference(object, 'counterCells'));
    const [head, tail, room] = [
      values.number(object, 'head'),
      values.number(object, 'tail'),
      lengthOf('elements'),
    ];
    if (head !== null && tail !== null && room) return (tail - head + room) % room;
    // `Properties` inherits a count that it does not use.
    if (values.reference(object, 'map') !== NO_OBJECT) return null;
    const stated = SIZE_FIELDS.map((name) => values.number(object, name)).find((size) => size !== null);
    const counter = values.number(values.reference(object, 'count'), 'value');
    return stated ?? counter ?? room ?? lengthOf('array') ?? lengthOf('a');
  }

  /** Under contention a `ConcurrentHashMap` spreads its count over cells, one for each processor at most. */
  private cellSum(cells: number): number {
    if (cells === NO_OBJECT) return 0;
    let sum = 0;
    for (let edge = this.heap.cell('firstEdge', cells); edge < this.heap.cell('firstEdge', cells + 1); edge++)
      sum += this.values.number(targetOf(this.heap.cell('edgeTarget', edge)), 'value') ?? 0;
    return sum;
  }
}
