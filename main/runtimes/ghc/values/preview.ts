import { quoted } from '../../../../shared/text/quoting.ts';
import { formatCount } from '../../../../shared/text/format.ts';
import type { Info } from '../info-tables.ts';
import { LABEL } from '../labels.ts';
import { WORD } from '../layout.ts';
import { Sites } from '../sites.ts';
import { showContainer } from './containers.ts';
import { scanPointers } from './fields.ts';
import { characterAt, showList } from './lists.ts';
import { showNumber, showWordBriefly } from './numbers.ts';
import type { Constructor, ValueReader } from './reader.ts';
import { packedBytes, showPacked } from './strings.ts';

/** How many cells and nodes one preview may count in all; each container is allowed a few even after that. */
const MAX_STEPS = 10_000;
const MIN_STEPS = 100;
/** Levels of constructors and variables that are opened. */
const MAX_DEPTH = 2;
const MAX_FIELDS = 8;
/** No further field is added to a rendering of this length. */
const ENOUGH_CHARACTERS = 100;
const ELLIPSIS = '…';

const BYTE_ARRAY_BOXES = ['ShortByteString', 'ByteArray', 'MutableByteArray'];
const VARIABLE_BOXES = ['STRef box', 'MVar box', 'TVar box', 'ThreadId box'];

/** Brackets what would otherwise read as several arguments. */
const argument = (text: string): string =>
  /^("(\\.|[^"\\])*"|' '|\(.*\)|[^-\s]\S*)$/u.test(text) ? text : `(${text})`;

/** Renders values much as `show` would, but evaluates nothing. */
export class Previewer {
  private readonly reader: ValueReader;
  private readonly sites: Sites;
  private steps = 0;

  constructor(reader: ValueReader) {
    this.reader = reader;
    this.sites = new Sites(reader.process);
  }

  preview(address: number): string | null {
    this.steps = 0;
    return (this.reader.closures.info(address) && this.show(address, 0)) || null;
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

  /** Unboxed fields follow the others, as they do in memory. */
  private showRecord(closure: number, { info, shortName, known }: Constructor, depth: number): string {
    const { reader } = this;
    const count = info.pointers + reader.unboxedCount(closure, info);
    const parts: string[] = [];
    const most = depth < MAX_DEPTH ? Math.min(count, MAX_FIELDS) : 0;
    for (let index = 0; index < most && parts.join(' ').length < ENOUGH_CHARACTERS; index++) {
      parts.push(
        index < info.pointers
          ? this.show(reader.child(closure, index), depth + 1)
          : showWordBriefly(reader.bits(reader.wordAddress(closure, index - info.pointers))),
      );
    }
    if (parts.length < count) parts.push(ELLIPSIS);
    if (known.startsWith('tuple ')) return `(${parts.join(', ')})`;
    return [shortName.startsWith(':') ? `(${shortName})` : shortName, ...parts.map(argument)].join(' ');
  }
}
