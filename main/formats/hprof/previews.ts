import { plural } from '../../../shared/text/format.ts';
import type { StoredHeap } from '../../models/heap.ts';
import { javaCollection } from './collections/collections.ts';
import { NO_OBJECT } from './id-index.ts';
import type { Links } from './links.ts';
import { isCollection, isText } from './names.ts';
import { bytesOfType, REFERENCE } from './sub-records.ts';
import { writtenValue } from './value-classes.ts';
import type { Characters, Elements, Values } from './values.ts';

const MAX_CHARACTERS = 200;
const MAX_ELEMENTS = 12;
/** Such as a synchronised view of a set that is made of a map. */
const MAX_WRAPPERS = 4;

const BOX =
  /^java\.(lang\.(Boolean|Character|Byte|Short|Integer|Long|Float|Double)|util\.concurrent\.atomic\.Atomic(Integer|Long))$/;
const SIZE_FIELDS = ['size', 'elementCount', 'count', 'mSize'];
const WRAPPED_FIELDS = ['map', 'm', 'c', 'al'];

export class Previews {
  private readonly links: Links;
  private readonly values: Values;
  private readonly heap: StoredHeap;

  constructor(links: Links, heap: StoredHeap) {
    this.links = links;
    this.values = links.values;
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
    if (boxed && boxed.type !== REFERENCE) return values.primitiveText(boxed.type, boxed.offset);
    const known = javaCollection(this.links, object);
    const size = known ? known.count : category === 'collection' ? this.guessedSize(object) : null;
    if (size !== null) return plural(size, 'entry', 'entries');
    return writtenValue(values, object, typeFullName) ?? this.enumName(object);
  }

  private quoted(characters: Characters): string {
    const text = this.values.text(characters, MAX_CHARACTERS);
    return JSON.stringify(characters.length > MAX_CHARACTERS ? `${text.toWellFormed()}…` : text);
  }

  private array({ type, length, offset }: Elements): string {
    const count = plural(length, 'element');
    if (type === REFERENCE || offset === null) return count;
    const shown = Array.from({ length: Math.min(length, MAX_ELEMENTS) }, (_, index) =>
      this.values.primitiveText(type, offset + index * bytesOfType(type, 0)),
    ).join(', ');
    return length > MAX_ELEMENTS ? `${count}: [${shown}, …]` : `[${shown}]`;
  }

  private enumName(object: number): string | null {
    const { values } = this;
    if (values.field(object, 'ordinal')?.declarer !== 'java.lang.Enum') return null;
    const name = values.characters(values.reference(object, 'name'));
    return name && values.text(name, MAX_CHARACTERS);
  }

  /** Of a collection whose entries cannot be listed, by the usual names of fields. */
  private guessedSize(start: number): number | null {
    const { values } = this;
    for (let object = start, depth = 0; object !== NO_OBJECT && depth < MAX_WRAPPERS; depth++) {
      const stated = SIZE_FIELDS.map((name) => values.number(object, name)).find((size) => size !== null);
      const size = stated ?? values.elements(values.reference(object, 'array'))?.length;
      if (size !== undefined) return size;
      const wrapped = WRAPPED_FIELDS.map((name) => values.reference(object, name));
      object =
        wrapped.find((each) => each !== NO_OBJECT && isCollection(this.heap.siteOf(each).typeFullName)) ??
        NO_OBJECT;
    }
    return null;
  }
}
