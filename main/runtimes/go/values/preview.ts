// Go's values as text.
import { formatAddress, formatCount, plural } from '../../../../shared/text/format.ts';
import { quoted } from '../../../../shared/text/quoting.ts';
import type { Memory } from '../../../target/memory.ts';
import { MAX_CHARACTERS, showBytes } from '../../previews.ts';
import { WORD } from '../process.ts';
import type { DwarfTypes } from '../types/dwarf-types.ts';
import { fieldOf, type GoType, shortName } from '../types/go-type.ts';
import { atomicPointee } from '../types/shapes.ts';
import { isDirect } from '../types/typer.ts';

/** A struct or array shows no more parts once its text is this long. */
const MAX_LENGTH = 120;
const MAX_DEPTH = 2;
const MUTEX_LOCKED = 1;
/** In seconds, to 1970: from the year 1, and from 1885, which a time with a monotonic reading counts from. */
const EPOCH = { plain: 62_135_596_800n, monotonic: 2_682_288_000n };
/** Their fields say nothing of a program's data. */
const SILENT = /^(?:sync|internal\/sync)\./;

export class Previews {
  private readonly memory: Memory;
  private readonly types: DwarfTypes;

  constructor(memory: Memory, types: DwarfTypes) {
    this.memory = memory;
    this.types = types;
  }

  value(type: GoType, address: number, depth = 0): string {
    const { memory } = this;
    if (type.size > 0 && !memory.has(address, type.size)) return '?';
    const word = memory.word(address);
    switch (type.kind) {
      case 'bool':
        return String(memory.u8(address) !== 0);
      case 'int':
      case 'uint':
        return `${this.integer(address, type)}${type.name === 'time.Duration' ? ' ns' : ''}`;
      case 'float':
        return this.float(address, type.size);
      case 'complex':
        return `complex(${[0, type.size / 2].map((at) => this.float(address + at, type.size / 2)).join(', ')})`;
      case 'string':
        return this.text(word, memory.word(address + WORD));
      case 'struct':
        return this.struct(type, address, depth);
      case 'array':
        return this.elements(type.element(), address, type.size / (type.element()?.size || 1), depth);
      default:
        return word === 0 ? 'nil' : this.reference(type, address, word, depth);
    }
  }

  text(start: number, bytes: number): string {
    if (bytes > 0 && !this.memory.has(start, bytes)) return '?';
    const characters = Array.from(
      this.memory.bytes(start, Math.min(bytes, 4 * MAX_CHARACTERS + 4)).toString(),
    );
    const shown = quoted(characters.slice(0, MAX_CHARACTERS).join(''));
    return characters.length > MAX_CHARACTERS ? `${shown}… (${plural(bytes, 'byte')})` : shown;
  }

  elements(type: GoType | null, start: number, count: number, depth = 0): string {
    if (count === 0) return '[]';
    if (type?.name === 'uint8')
      return showBytes(this.memory.bytes(start, Math.min(count, MAX_CHARACTERS)), count);
    if (!type || depth >= MAX_DEPTH) return `[${plural(count, 'element')}]`;
    const { text, isWhole } = joined(count, (at) => this.value(type, start + at * type.size, depth + 1));
    return isWhole ? `[${text}]` : `[${text}] (${formatCount(count)} elements)`;
  }

  /** Of a map or a channel, whose header starts with how many it has. */
  length(header: number, noun: 'entry' | 'value'): string {
    const count = this.memory.word(header);
    return noun === 'entry' ? plural(count, 'entry', 'entries') : `${plural(count, 'value')} buffered`;
  }

  /** The type and the place of what an interface holds. Null if it is nil, or of an unknown type. */
  dynamic({ kind }: GoType, address: number): { type: GoType; address: number } | null {
    const { memory } = this;
    const descriptor = kind === 'any' ? memory.word(address) : memory.word(memory.word(address) + WORD);
    const type = this.types.ofDescriptor(descriptor);
    return (
      type && { type, address: isDirect(memory, descriptor) ? address + WORD : memory.word(address + WORD) }
    );
  }

  private reference(type: GoType, address: number, pointer: number, depth: number): string {
    const { kind } = type;
    if (kind === 'slice')
      return this.elements(type.element(), pointer, this.memory.word(address + WORD), depth);
    if (kind === 'map') return `map (${this.length(pointer, 'entry')})`;
    if (kind === 'chan') return `chan (${this.length(pointer, 'value')})`;
    if (kind === 'pointer') return this.pointer(type.element(), pointer, depth);
    if (kind !== 'any' && kind !== 'interface') return formatAddress(pointer);
    const held = this.dynamic(type, address);
    if (!held || held.type.kind === 'any' || held.type.kind === 'interface') return '?';
    const text =
      depth > MAX_DEPTH ? '…' : this.value(held.type, held.address, depth + Number(depth >= MAX_DEPTH));
    const name = shortName(held.type.name);
    if (/^(?:string|int|bool)$/.test(name)) return text;
    if (text.startsWith('&{')) return `&${name.replace('*', '')}${text.slice(1)}`;
    return text.startsWith('{') ? name + text : `${name}(${text})`;
  }

  private pointer(type: GoType | null, address: number, depth: number): string {
    if (address === 0) return 'nil';
    return type && depth < MAX_DEPTH ? `&${this.value(type, address, depth + 1)}` : formatAddress(address);
  }

  private struct(type: GoType, address: number, depth: number): string {
    if (type.name === 'time.Time') return this.time(address);
    if (type.name === 'sync.Mutex') return this.memory.u8(address) & MUTEX_LOCKED ? 'locked' : 'unlocked';
    const [target, inner] = [
      atomicPointee(type),
      type.name.startsWith('sync/atomic.') ? fieldOf(type, 'v') : null,
    ];
    if (target) return this.pointer(target, this.memory.word(address), depth);
    if (inner && inner.type.kind !== 'struct')
      return this.value(inner.type, address + inner.offset, depth + 1);
    if (type.size > 0 && (depth >= MAX_DEPTH || (depth > 0 && SILENT.test(type.name)))) return '{…}';
    const fields = type
      .fields()
      .filter((field) => field.type.size > 0 && !/^sync\.(?:RW)?Mutex$/.test(field.type.name));
    const show = (at: number): string =>
      `${fields[at].name}: ${this.value(fields[at].type, address + fields[at].offset, depth + 1)}`;
    return `{${joined(fields.length, show).text}}`;
  }

  private time(address: number): string {
    const bytes = this.memory.bytes(address, 2 * WORD);
    if (bytes.length < 2 * WORD) return '?';
    const wall = bytes.readBigUInt64LE(0);
    const seconds =
      wall >> 63n
        ? BigInt.asUintN(33, wall >> 30n) - EPOCH.monotonic
        : bytes.readBigInt64LE(WORD) - EPOCH.plain;
    const fraction = `.${String(BigInt.asUintN(30, wall)).padStart(9, '0')}`.replace(/\.?0+$/, '');
    const date = new Date(Number(seconds) * 1000);
    return Number.isNaN(date.getTime()) ? '?' : date.toISOString().replace('.000', fraction);
  }

  private integer(address: number, { kind, size }: GoType): bigint {
    const bytes = this.memory.bytes(address, Math.min(size, WORD));
    const bits = bytes.reduceRight((high, byte) => (high << 8n) | BigInt(byte), 0n);
    return kind === 'int' ? BigInt.asIntN(8 * bytes.length, bits) : bits;
  }

  private float(address: number, size: number): string {
    const bytes = this.memory.bytes(address, Math.min(size, WORD));
    if (bytes.length === WORD) return String(bytes.readDoubleLE());
    if (bytes.length !== 4) return '?';
    // The fewest digits that give the same `float32`.
    const value = bytes.readFloatLE();
    return String(
      [6, 7, 8, 9]
        .map((digits) => Number(value.toPrecision(digits)))
        .find((near) => Math.fround(near) === value) ?? value,
    );
  }
}

function joined(count: number, show: (at: number) => string): { text: string; isWhole: boolean } {
  let [text, at] = ['', 0];
  for (; at < count && text.length < MAX_LENGTH; at++) text += (at > 0 ? ', ' : '') + show(at);
  return { text: at < count ? `${text}, …` : text, isWhole: at >= count };
}
