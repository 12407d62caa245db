import { plural } from '../../../shared/text/format.ts';
import type { StoredHeap } from '../../models/heap.ts';
import type { Slot } from './classes.ts';
import { javaCollection } from './collections/collections.ts';
import { NO_OBJECT } from './id-index.ts';
import type { Links } from './links.ts';
import { isCollection, isPlatform, isText } from './names.ts';
import { bytesOfType, REFERENCE } from './sub-records.ts';
import { writtenValue } from './value-classes.ts';
import type { Characters, Elements, Values } from './values.ts';

const MAX_CHARACTERS = 200;
const MAX_INNER_CHARACTERS = 40;
const MAX_ELEMENTS = 12;
const MAX_FIELDS = 4;
/** An object's fields are shown, and those of the objects in them. */
const MAX_DEPTH = 2;
/** Such as a synchronised view of a set that is made of a map. */
const MAX_WRAPPERS = 4;

const BOX =
  /^java\.(lang\.(Boolean|Character|Byte|Short|Integer|Long|Float|Double)|util\.concurrent\.atomic\.Atomic(Integer|Long))$/;
const MAP_NAME = /(Map|Hashtable|Properties|SparseArray)\d*$/;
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
    return this.simple(object) ?? this.composite(object, MAX_DEPTH);
  }

  /** Of what is not shown by its fields. */
  simple(object: number, maxCharacters = MAX_CHARACTERS): string | null {
    const { values } = this;
    const { typeFullName, category, fullName } = this.heap.siteOf(object);
    if (category === 'global') return fullName;
    const characters = isText(typeFullName) || typeFullName === 'char[]' ? values.characters(object) : null;
    if (characters) return this.quoted(characters, maxCharacters);
    const elements = values.elements(object);
    if (elements) return this.array(elements);
    const boxed = BOX.test(typeFullName) ? values.field(object, 'value') : undefined;
    if (boxed && boxed.type !== REFERENCE) return values.primitiveText(boxed.type, boxed.offset);
    const known = javaCollection(this.links, object);
    const size = known ? known.count : category === 'collection' ? this.guessedSize(object) : null;
    const isMap = known ? known.kind === 'map' : MAP_NAME.test(typeFullName);
    if (size !== null) return isMap ? plural(size, 'entry', 'entries') : plural(size, 'element');
    return writtenValue(values, object, typeFullName) ?? this.enumName(object);
  }

  /** The platform's own fields are left out, since they tell how it works and not what it holds. */
  private composite(object: number, depth: number): string | null {
    const { typeFullName, name, category } = this.heap.siteOf(object);
    if (depth === 0) return null;
    if (typeFullName === 'java.util.Optional') {
      const slot = this.values.field(object, 'value');
      if (this.values.isNull(object, 'value')) return 'Optional.empty';
      return slot ? `Optional[${this.fieldText(object, slot, depth)}]` : null;
    }
    if (category !== 'data' || typeFullName.includes('$$Lambda')) return null;
    const fields = this.declaredFields(object);
    const own = fields.filter((slot) => !isPlatform(slot.declarer) && !slot.name.startsWith('this$'));
    const parts: string[] = [];
    for (const slot of own.slice(0, MAX_FIELDS))
      if (parts.join().length < MAX_CHARACTERS / 2)
        parts.push(`${slot.name}=${this.fieldText(object, slot, depth)}`);
    if (parts.length === 0) return null;
    if (parts.length < fields.length) parts.push('…');
    return `${name.slice(name.lastIndexOf('.') + 1)}{${parts.join(', ')}}`;
  }

  /** Some JDKs dump each class's fields backwards. `String` tells, since it declares `value` first. */
  private declaredFields(object: number): Slot[] {
    const string = this.links.constant('java.lang.System', 'lineSeparator');
    const isBackwards = this.values.fields(string).at(-1)?.name === 'value';
    const fields = this.values.fields(object);
    return isBackwards ? fields.toReversed() : fields;
  }

  private fieldText(object: number, slot: Slot, depth: number): string {
    if (slot.type !== REFERENCE) return this.values.primitiveText(slot.type, slot.offset);
    const target = this.links.referenceAt(object, slot);
    if (typeof target === 'string') return target;
    const text = this.simple(target, MAX_INNER_CHARACTERS) ?? this.composite(target, depth - 1);
    // A bare count would read as the field's own value.
    const count = text && /^[\d,]+ (entr|element)\w*/.exec(text)?.[0];
    return count ? `(${count})` : (text ?? this.heap.siteOf(target).name);
  }

  private quoted(characters: Characters, maxCharacters: number): string {
    const text = this.values.text(characters, maxCharacters);
    return JSON.stringify(characters.length > maxCharacters ? `${text.toWellFormed()}…` : text);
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
