// Arrays, and objects as maps of their own properties.
import { firstIndex } from '../../../../shared/util/binary-search.ts';
import { type Collection, DAMAGED, type Entries, type Item } from '../../../models/collections.ts';
import { type Edges, OMITTED } from './edges.ts';

/** So many elements in the slots of their own indexes show that the store is no hash table. */
const SAMPLE = 8;
/** An array with wider gaps is listed by index, without them. */
const SPARSE_FROM = 1024;
const SPARSE_FACTOR = 16;
/** The slots before a `NameDictionary`'s entries: since V8 11, and before. */
const DICTIONARY_PREFIXES = [6, 5];
const DICTIONARY_WIDTH = 3;
const MAX_RECORD_FIELDS = 20;
const ACCESSORS = 'system / AccessorPair';

/** The element edges of an object, which come before its `__proto__`. */
class Elements {
  readonly first: number;
  readonly count: number;
  private readonly edges: Edges;
  /** Null if the edges are in order. */
  private readonly sorted: { edge: number; index: number }[] | null;

  constructor(edges: Edges, proto: number) {
    this.edges = edges;
    // An embedder's fields come between, named by number as no property is.
    let end = proto;
    while (end > edges.first && /^\d$/.test(edges.name(end - 1))) end--;
    const first = edges.first + firstIndex(end - edges.first, (at) => edges.index(edges.first + at) >= 0);
    const store = edges.follow('elements', proto);
    const isInPlace = (at: number): boolean =>
      store !== null &&
      store.first + at < store.end &&
      store.slot(store.first + at) === edges.index(first + at);
    [this.first, this.count] = [first, end - first];
    const isInOrder = Array.from({ length: Math.min(SAMPLE, this.count) }, (_, at) => isInPlace(at)).every(
      Boolean,
    );
    this.sorted = isInOrder
      ? null
      : Array.from({ length: this.count }, (_, at) => ({
          edge: first + at,
          index: edges.index(first + at),
        })).sort((a, b) => a.index - b.index);
  }

  index(at: number): number {
    return this.sorted ? this.sorted[at].index : this.edges.index(this.first + at);
  }

  value(at: number): number {
    return this.edges.target(this.sorted ? this.sorted[at].edge : this.first + at);
  }

  *byIndex(): Entries {
    for (let at = 0; at < this.count; at++)
      yield { key: () => String(this.index(at)), value: this.value(at), holder: this.edges.node };
    return undefined;
  }
}

export function arrayCollection(edges: Edges, proto: number): Collection {
  const elements = new Elements(edges, proto);
  const length = elements.count === 0 ? 0 : elements.index(elements.count - 1) + 1;
  const lacks = 'A snapshot leaves out an array’s length, its holes and most numbers';
  if (length > SPARSE_FROM + SPARSE_FACTOR * elements.count) {
    const entries = function* (): Entries {
      yield* elements.byIndex();
      return `${lacks}. This array’s other elements are listed by index.`;
    };
    return { kind: 'map', count: elements.count, entries };
  }
  const entries = function* (): Entries {
    const holder = edges.node;
    for (let [at, next] = [0, 0]; at < elements.count; at++, next++) {
      const index = elements.index(at);
      if (index < next || index >= length) return DAMAGED;
      for (; next < index; next++) yield { key: null, value: OMITTED, holder };
      yield { key: null, value: elements.value(at), holder };
    }
    if (length === 0)
      return 'A snapshot does not hold an array’s length or most numbers. This array is either empty or has only numbers.';
    return `${lacks}, so any at its end are not counted.`;
  };
  return { kind: 'list', count: length, entries };
}

/** Where the next property starts: a getter and a setter have edges of their own after their pair's. */
function afterProperty(edges: Edges, edge: number, end: number): number {
  let next = edge + 1;
  if (edges.targetName(edge) !== ACCESSORS) return next;
  for (const kind of ['get', 'set'])
    if (next < end && edges.name(next) === `${kind} ${edges.name(edge)}`) next++;
  return next;
}

/** The keys in an object's dictionary include those whose values the snapshot leaves out. */
function* dictionaryEntries(
  edges: Edges,
  end: number,
  table: Edges,
  prefix: number,
  textOf: Keys['textOf'],
): Entries {
  // The object's own edges are in the table's order, and also lead to constants.
  let property = edges.first;
  for (let edge = table.first; edge < table.end; edge++) {
    const slot = table.slot(edge);
    if ((slot - prefix) % DICTIONARY_WIDTH !== 0 || table.targetName(edge) === 'system / Hole') continue;
    const key = table.target(edge);
    let value: Item = OMITTED;
    if (edge + 1 < table.end && table.slot(edge + 1) === slot + 1) value = table.target(++edge);
    const isOwn =
      property < end &&
      (value === OMITTED
        ? mayBeOmitted(edges, property) && edges.name(property) === textOf(key)
        : value === edges.target(property));
    if (isOwn) {
      value = edges.target(property);
      property = afterProperty(edges, property, end);
    }
    if (!isBrand(edges, value)) yield { key, value, holder: edges.node };
  }
  return undefined;
}

export interface Keys {
  /** A string's text, or a symbol as an edge names it. */
  textOf: (node: number) => string | null;
  shown: (name: string) => string;
}

/** V8 marks an instance of a class that has private methods with the class's scope, which no property can hold. */
const isBrand = ({ heap }: Edges, value: Item): boolean =>
  typeof value === 'number' && heap.siteOf(value).category === 'mutable';

function mayBeOmitted(edges: Edges, edge: number): boolean {
  const { category, typeFullName } = edges.heap.siteOf(edges.target(edge));
  return category === 'runtime' || typeFullName === '(number)';
}

function* propertyEntries(edges: Edges, end: number, shown: Keys['shown']): Entries {
  for (let edge = edges.first; edge < end; edge = afterProperty(edges, edge, end)) {
    const value = edges.target(edge);
    if (!isBrand(edges, value)) yield { key: () => shown(edges.name(edge)), value, holder: edges.node };
  }
  return undefined;
}

export function objectCollection(edges: Edges, proto: number, { textOf, shown }: Keys): Collection {
  function* entries(): Entries {
    const elements = new Elements(edges, proto);
    yield* elements.byIndex();
    const table = edges.follow('properties', proto);
    const prefix = DICTIONARY_PREFIXES.find((slots) => (table?.capacity(slots, DICTIONARY_WIDTH) ?? 0) >= 4);
    if (!table || prefix === undefined) {
      yield* propertyEntries(edges, elements.first, shown);
      return 'A snapshot leaves out most properties that hold a number, so any such are not counted.';
    }
    yield* dictionaryEntries(edges, elements.first, table, prefix, textOf);
    const order = 'A snapshot does not keep the order of these properties.';
    return edges.last('elements', proto) < 0
      ? order
      : `${order} Integer keys that hold a number may be left out, and not counted.`;
  }
  return { kind: 'map', count: null, isRecord: proto - edges.first <= MAX_RECORD_FIELDS, entries };
}
