// A value on one line, and the parts that it opens to.
import { formatCount } from '../../../shared/text/format.ts';
import { quoted } from '../../../shared/text/quoting.ts';
import { isPointer } from '../dwarf/type.ts';
import { scalarText } from './scalars.ts';
import { attempt, UnknownValue } from './unknown-value.ts';
import type { Value, ValueMemory } from './value-memory.ts';
import { type Field, type View, viewOf } from './views.ts';

const MAX_CHARACTERS = 200;
/** A record or a list takes no further part once its text is this long. */
const LINE_LENGTH = 100;
const MAX_NESTING = 3;
const MAX_LISTED = 32;
/** Only references that lead in a circle are longer. */
const MAX_ALIASES = 16;
/** A list that does not know its length is counted up to this. */
const MAX_COUNTED = 100_000;

export interface Surroundings {
  memory: ValueMemory;
  hasX87: boolean;
  /** Of the function that starts at an address. */
  functionAt(address: number): string | null;
}

type Seen = Exclude<View, { kind: 'alias' }>;

export class Previews {
  private readonly around: Surroundings;

  constructor(around: Surroundings) {
    this.around = around;
  }

  /** Throws an `UnknownValue` if nothing of it is known. */
  text(value: Value): string {
    return this.show(this.view(value), LINE_LENGTH, 0);
  }

  /** Of a scalar, or of a pointer without following it. Null for any other value. */
  number(value: Value): string | null {
    const type = value.type.resolved();
    if (type && isPointer(type)) return `0x${this.around.memory.bits(value.address, 8).toString(16)}`;
    return type?.kind === 'base' || type?.kind === 'enum' ? this.text(value) : null;
  }

  hasParts(value: Value): boolean {
    const view = this.view(value);
    if (view.kind === 'pointer') return view.target !== null;
    if (view.kind === 'record') return view.fields.length > 0;
    return (view.kind === 'list' || view.kind === 'map') && view.count !== 0;
  }

  /** A pointer to a record opens to that record's fields. The entry of a map is named by its key. */
  parts(value: Value, offset: number, limit: number): { total: number; rows: Field[] } {
    const view = this.opened(value);
    if (view.kind === 'list' || view.kind === 'map') {
      const rows = view.entries(offset, limit).map(({ key, value: own }, at) => ({
        name: `[${key ? this.inner(key, LINE_LENGTH / 2, 1) : offset + at}]`,
        value: own,
      }));
      // A damaged one has fewer than it says.
      const hasEnded = rows.length < limit;
      return {
        total: hasEnded ? offset + rows.length : (view.count ?? view.entries(0, MAX_COUNTED).length),
        rows,
      };
    }
    const fields =
      view.kind === 'record'
        ? view.fields
        : view.kind === 'pointer' && view.target
          ? [{ name: '*', value: view.target }]
          : [];
    return { total: fields.length, rows: fields.slice(offset, offset + limit) };
  }

  view(start: Value): Seen {
    let view = viewOf(this.around.memory, start);
    for (let steps = 0; view.kind === 'alias'; steps++) {
      if (steps === MAX_ALIASES) throw new UnknownValue('unsound');
      view = viewOf(this.around.memory, view.target);
    }
    return view;
  }

  private opened(value: Value): Seen {
    const view = this.view(value);
    const target = view.kind === 'pointer' ? view.target : null;
    const inner = target && attempt(() => this.view(target));
    return inner && !(inner instanceof UnknownValue) && ['record', 'list', 'map'].includes(inner.kind)
      ? inner
      : view;
  }

  private inner(value: Value, room: number, depth: number): string {
    const shown = attempt(() => this.show(this.view(value), room, depth));
    return shown instanceof UnknownValue ? shown.text : shown;
  }

  private show(view: Seen, room: number, depth: number): string {
    switch (view.kind) {
      case 'scalar':
        return scalarText(view.type, view.bits, view.bitCount, this.around.hasX87);
      case 'text':
        return this.string(view, depth === 0 ? MAX_CHARACTERS : Math.max(room, LINE_LENGTH / 4));
      case 'word':
        return view.text;
      case 'pointer': {
        const name = view.target ? null : this.around.functionAt(Number(view.address));
        return `0x${view.address.toString(16)}${name === null ? '' : ` <${name}>`}`;
      }
      case 'record':
        return this.record(view, room, depth);
      default:
        return this.list(view, room, depth);
    }
  }

  private record({ label, fields }: Extract<View, { kind: 'record' }>, room: number, depth: number): string {
    if (label && fields.length === 0) return label;
    const isTuple = fields.length > 0 && fields.every(({ name }) => /^\d+$/.test(name));
    // A variant around one value, as `Some` is, costs no level.
    const below =
      isTuple && fields.length === 1 && depth < MAX_ALIASES && room > 0 ? Math.max(1, depth) : depth + 1;
    const texts = joined(
      below > MAX_NESTING ? [] : fields,
      room - label.length - 2,
      ({ name, value }, left) => (isTuple ? '' : `${name} = `) + this.inner(value, left, below),
    );
    const inside = [...texts, ...(texts.length < fields.length ? ['…'] : [])].join(', ');
    return isTuple ? `${label}(${inside})` : `${label}${label && ' '}{${inside}}`;
  }

  private list(view: Extract<View, { kind: 'list' | 'map' }>, room: number, depth: number): string {
    const entries = view.entries(0, MAX_LISTED + 1);
    const texts = joined(
      depth >= MAX_NESTING ? [] : entries.slice(0, MAX_LISTED),
      room - 2,
      ({ key, value }, left) =>
        (key ? `${this.inner(key, left, depth + 1)}: ` : '') + this.inner(value, left, depth + 1),
    );
    const isWhole = texts.length === (view.count ?? entries.length);
    const rest = isWhole ? [] : [view.count === null ? '…' : `… ${formatCount(view.count)} in all`];
    return view.kind === 'map'
      ? `{${[...texts, ...rest].join(', ')}}`
      : `[${[...texts, ...rest].join(', ')}]`;
  }

  private string(
    { address, character, length, limit }: Extract<View, { kind: 'text' }>,
    most: number,
  ): string {
    const { memory } = this.around;
    const width = character?.size() ?? 1;
    if (![1, 2, 4].includes(width)) throw new UnknownValue('damaged');
    const count = Math.min(
      length ?? limit,
      most + 1,
      Math.max(1, Math.floor(memory.extent(address) / width)),
    );
    const bytes = count === 0 ? Buffer.alloc(0) : memory.read(address, count * width);
    const units = Array.from({ length: count }, (_, at) => bytes.readUIntLE(at * width, width));
    const zero = length === null ? units.indexOf(0) : -1;
    const shown = zero >= 0 ? zero : Math.min(count, most);
    const text =
      width === 4
        ? String.fromCodePoint(...units.slice(0, shown).map((unit) => (unit > 0x10ffff ? 0xfffd : unit)))
        : bytes.toString(width === 1 ? 'utf8' : 'utf16le', 0, shown * width);
    if (zero >= 0 || shown === (length ?? limit)) return quoted(text);
    return `${quoted(text)}…${length === null ? '' : ` (${formatCount(length)} in all)`}`;
  }
}

/** The texts of as many items as there is room for. */
function joined<Item>(items: Item[], room: number, textOf: (item: Item, left: number) => string): string[] {
  const texts: string[] = [];
  for (let left = room; texts.length < items.length && left > 0; left -= texts[texts.length - 1].length + 2)
    texts.push(textOf(items[texts.length], left));
  return texts;
}
