import { quoted } from '../../../../shared/text/quoting.ts';
import { formatCount } from '../../../../shared/text/format.ts';
import type { Info } from '../info-tables.ts';
import { LABEL } from '../labels.ts';
import { WORD } from '../layout.ts';
import { partsOf, type Placed, wordsOf } from '../records/fit.ts';
import type { RecordField, Records } from '../records/records.ts';
import { Sites } from '../sites.ts';
import { showContainer } from './containers.ts';
import { scanPointers } from './fields.ts';
import { characterAt, showList } from './lists.ts';
import { showNumber, showWordBriefly } from './numbers.ts';
import type { Constructor, ValueReader } from './reader.ts';
import { showSocketAddress } from './sockets.ts';
import { packedBytes, showPacked } from './strings.ts';
import { showTimeAs, showUtcTime, UTC_TIME } from './times.ts';
import { showUnpacked } from './unpacked.ts';

/** How many cells and nodes one preview may count in all; each container is allowed a few even after that. */
const MAX_STEPS = 10_000;
const MIN_STEPS = 100;
/** Levels of constructors and variables that are opened. */
const MAX_DEPTH = 2;
const MAX_FIELDS = 12;
/** No further field is added once the values have this length. Twice as much is allowed at the top. */
const ENOUGH_CHARACTERS = 100;
const ELLIPSIS = '…';

export const BYTE_ARRAY_BOXES = ['ShortByteString', 'ByteArray', 'MutableByteArray'];
const VARIABLE_BOXES = ['STRef box', 'MVar box', 'TVar box', 'ThreadId box'];

/** Brackets what would otherwise read as several arguments. */
const argument = (text: string): string =>
  /^("(\\.|[^"\\])*"|' '|\(.*\)|<.*>|[^-\s]\S*)$/u.test(text) ? text : `(${text})`;

const prefix = (name: string): string => (name.startsWith(':') ? `(${name})` : name);

/** As many of `count` values as there is room for, and then an ellipsis. */
function someOf(count: number, depth: number, valueAt: (index: number) => string): string[] {
  const values: string[] = [];
  const most = depth < MAX_DEPTH ? Math.min(count, MAX_FIELDS) : 0;
  const room = ENOUGH_CHARACTERS * (depth === 0 ? 2 : 1);
  while (values.length < most && values.join(' ').length < room) values.push(valueAt(values.length));
  return values.length < count ? [...values, ELLIPSIS] : values;
}

/** In Haskell's syntax, so the fields must be in declared order. A tuple's constructor has no name. */
function applied(
  constructor: string,
  fields: { name: string | null }[],
  depth: number,
  valueAt: (index: number) => string,
): string {
  const isRecord = fields.some(({ name }) => name !== null) && depth < MAX_DEPTH;
  const values = someOf(fields.length, depth, valueAt);
  if (!constructor) return `(${values.join(', ')})`;
  if (!isRecord) return [prefix(constructor), ...values.map(argument)].join(' ');
  const named = values.map((value, at) => (value === ELLIPSIS ? value : `${fields[at].name} = ${value}`));
  return `${prefix(constructor)} {${named.join(', ')}}`;
}

/** Renders values much as `show` would, but evaluates nothing. */
export class Previewer {
  private readonly reader: ValueReader;
  private readonly sites: Sites;
  private readonly records: Records | undefined;
  private steps = 0;

  constructor(reader: ValueReader, records?: Records) {
    this.records = records;
    this.reader = reader;
    this.sites = new Sites(reader.process);
  }

  preview(address: number): string | null {
    this.steps = 0;
    return (this.reader.closures.info(address) && this.show(address, 0)) || null;
  }

  previewField(closure: number, placed: Placed): string {
    this.steps = 0;
    return this.showField(closure, placed, 0);
  }

  private show(address: number, depth: number): string {
    const { reader } = this;
    const closure = reader.closures.settle(address);
    const info = reader.closures.info(closure);
    if (!info) return 'unreadable';
    const constructor = reader.constructorAt(closure);
    if (!constructor) return this.showPrimitive(closure, info, depth);
    return this.showKnown(closure, constructor, depth) ?? this.showRecord(closure, constructor, depth);
  }

  private showPrimitive(closure: number, info: Info, depth: number): string {
    const { reader, sites } = this;
    const { shape, category } = info.type;
    if (shape === 'indirection') return 'thunk under evaluation';
    const { name } = sites.list[sites.ofHeapObject(closure, info)];
    const array = reader.array(closure);
    if (array && shape === 'bytes') return showPacked(reader, { ...array, encoding: null });
    if (array) return `${name} of ${formatCount(array.bytes / WORD)}`;
    if (shape !== 'application' && (shape !== 'plain' || category !== 'mutable')) return name;

    const wanted = shape === 'application' ? LABEL.function : LABEL.value;
    const inner =
      scanPointers(reader, closure, info).pointers.find(({ label }) => label === wanted)?.value ?? 0;
    if (reader.constructorAt(inner)?.known === 'END_TSO_QUEUE') return `empty ${name}`;
    const text = depth < MAX_DEPTH ? this.show(inner, depth + 1) : ELLIPSIS;
    return shape === 'application' ? `${name} of ${text}` : `${name} ${argument(text)}`;
  }

  private showKnown(closure: number, constructor: Constructor, depth: number): string | null {
    const { reader } = this;
    const { known, info } = constructor;
    const character = characterAt(reader, closure);
    if (character !== null) return quoted(character, "'");
    if (UTC_TIME.test(constructor.fullName) && info.pointers === 2)
      return this.showTime(reader.child(closure, 0), reader.child(closure, 1));
    const socket = showSocketAddress(reader, closure, constructor);
    if (socket) return socket;
    const packed = packedBytes(reader, closure);
    if (packed) {
      const isLast = info.pointers < 2 || reader.constructorAt(reader.child(closure, 1))?.info.pointers === 0;
      return showPacked(reader, packed) + (isLast ? '' : ' and further chunks');
    }
    if (BYTE_ARRAY_BOXES.includes(known) || VARIABLE_BOXES.includes(known)) {
      const boxed = reader.child(closure, 0);
      return reader.constructorAt(boxed) ? null : this.show(boxed, depth);
    }
    const limit = Math.max(MIN_STEPS, MAX_STEPS - this.steps);
    const counted =
      known === 'list' ? showList(reader, closure, limit) : showContainer(reader, closure, limit);
    this.steps += counted?.steps ?? 0;
    return counted?.text ?? showNumber(reader, closure, constructor);
  }

  private showTime(day: number, time: number): string {
    const part = (closure: number, type: string): string =>
      showTimeAs(this.reader, closure, type) ?? this.show(closure, MAX_DEPTH);
    return (
      showUtcTime(this.reader, day, time) ??
      `UTCTime {utctDay = ${part(day, 'Day')}, utctDayTime = ${part(time, 'DiffTime')}}`
    );
  }

  private showRecord(closure: number, { info, shortName, known }: Constructor, depth: number): string {
    const { reader } = this;
    const record = depth < MAX_DEPTH ? this.records?.fieldsOf(closure) : null;
    if (record) return this.showFields(closure, shortName, record, depth);
    const words = reader.unboxedCount(closure, info);
    const indexes = (count: number): number[] => [...Array(Math.min(count, MAX_FIELDS + 1)).keys()];
    if (words > 0 && depth < MAX_DEPTH)
      return `${prefix(shortName)} ${this.showStored(closure, indexes(info.pointers), indexes(words), depth)}`;
    // Pointers keep their order, so without words it is the declared one.
    const fields = indexes(info.pointers + words).map(() => ({ name: null }));
    return applied(known.startsWith('tuple ') ? '' : shortName, fields, depth, (index) =>
      this.show(reader.child(closure, index), depth + 1),
    );
  }

  private showFields(closure: number, constructor: string, fields: RecordField[], depth: number): string {
    return applied(constructor, fields, depth, (index) => {
      const { placed } = fields[index];
      return placed ? this.showField(closure, placed, depth + 1) : '?';
    });
  }

  private showField(closure: number, placed: Placed, depth: number): string {
    const { reader } = this;
    const { form, type, constructorName = '', parts = [] } = placed.representation;
    const [first, second] = placed.pointers.map((index) => reader.child(closure, index));
    if (form === 'pointer') return showTimeAs(reader, first, type) ?? this.show(first, depth);
    if (type === 'UTCTime') return this.showTime(first, second);
    const unpacked = showUnpacked(reader, closure, placed);
    if (unpacked !== null) return unpacked;
    if (type === 'Vector' && form === 'product') {
      // A storable one has its length first, and the others after an offset.
      const index = wordsOf(placed)[parts[1].representation.type === 'Addr' ? 0 : 1];
      return `Vector of ${formatCount(reader.word(closure, index))}`;
    }
    if (form !== 'product' || (type && parts.length > 0)) {
      const stored = this.showStored(
        closure,
        placed.pointers,
        wordsOf(placed),
        Math.min(depth, MAX_DEPTH - 1),
      );
      return form === 'product' ? `${type} ${stored}` : stored;
    }
    const fields = partsOf(placed).map((part, at) => ({ name: parts[at].name, placed: part }));
    return this.showFields(closure, constructorName, fields, depth);
  }

  /** Pointers and words as they lie in memory, which says nothing of the order of the fields. */
  private showStored(closure: number, pointers: number[], words: number[], depth: number): string {
    const { reader } = this;
    const group = (noun: string, indexes: number[], valueAt: (index: number) => string): string[] => {
      const values = someOf(indexes.length, depth, (at) => valueAt(indexes[at]));
      return indexes.length > 0 ? [`${noun}${indexes.length > 1 ? 's' : ''}: ${values.join(', ')}`] : [];
    };
    const groups = [
      ...group('pointer', pointers, (index) => this.show(reader.child(closure, index), depth + 1)),
      ...group('word', words, (index) => showWordBriefly(reader.bits(reader.wordAddress(closure, index)))),
    ];
    return `<${groups.join('; ')}>`;
  }
}
