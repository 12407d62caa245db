// Previews come from the stored graph, and from single strings read where they lie in the file.
import { shortened } from '../../../shared/text/quoting.ts';
import { type ByteSource, readRange } from '../../io/input-file.ts';
import type { Digest } from '../../models/contents.ts';
import { isElementLabel, isNamedLabel, elementLabel, type StoredHeap, targetOf } from '../../models/heap.ts';
import { STORE } from './collections/edges.ts';
import { MAX_TEXT_BYTES, unescaped } from './strings.ts';
import { PAIR_LABEL } from './weak-maps.ts';

const MAX_CHARACTERS = 200;
const MAX_INNER_CHARACTERS = 24;
const MAX_ITEMS = 4;
const MAX_EDGES = 64;
const MAX_ROPE_STEPS = 500;

export const STRING = '(string)';
const ROPE = '(concatenated string)';
const CONSTANTS = new Set(['true', 'false', 'null', 'undefined']);
/** What older versions of V8 call each of them. */
const ODDBALL = 'system / Oddball';
/** A string object takes at most this much beside its characters. */
const STRING_OVERHEAD = 24;

const listed = (items: string[]): string =>
  [...items.slice(0, MAX_ITEMS), ...(items.length > MAX_ITEMS ? ['…'] : [])].join(', ');

/** Any object or array may have numbers that the snapshot leaves out, so none is shown as whole. */
const partial = (items: string[]): string => {
  const shown = items.slice(0, MAX_ITEMS);
  return [...shown, ...(shown.at(-1) === '…' ? [] : ['…'])].join(', ');
};

export class Previews {
  private readonly file: ByteSource;
  private readonly heap: StoredHeap;

  constructor(file: ByteSource, heap: StoredHeap) {
    this.file = file;
    this.heap = heap;
  }

  preview(object: number): string | null {
    const { typeFullName, name, category, owner } = this.heap.siteOf(object);
    if (category === 'function') {
      const scope = this.follow(object, 'context');
      const variables =
        scope !== null && this.heap.siteOf(scope).owner ? this.members(scope).map(([key]) => key) : [];
      return variables.length > 0 ? `closure over ${listed(variables)}` : null;
    }
    if (typeFullName === 'Array') {
      const elements = this.edges(object).filter(({ label }) => isElementLabel(label));
      // Numbers and holes have no edges.
      const items = elements
        .slice(0, MAX_ITEMS + 1)
        .flatMap(({ label, to }, at) => [
          ...(label === (at === 0 ? elementLabel(0) : elementLabel((elements[at - 1].label >>> 2) + 1))
            ? []
            : ['…']),
          this.brief(to),
        ]);
      return items.length > 0 ? `[${partial(items)}]` : null;
    }
    if (name === ODDBALL) return this.constant(object);
    if (typeFullName === 'Date') return this.date(object);
    if (owner === null) return CONSTANTS.has(name) ? null : this.value(object, MAX_CHARACTERS);
    const members = this.members(object).slice(0, MAX_ITEMS);
    return members.length > 0
      ? `{${partial(members.map(([key, to]) => `${key}: ${this.brief(to)}`))}}`
      : null;
  }

  /** V8 cuts long strings and spoils some characters, so only short plain text proves two strings equal. */
  digest(object: number): Digest | null {
    const text = this.nameOf(object) ?? '';
    const isWhole = this.heap.cell('size', object) <= text.length + STRING_OVERHEAD && text.length < 1024;
    return isWhole && /^[\t\n\r -~]+$/.test(text) && !text.includes('???')
      ? { key: text, length: text.length }
      : null;
  }

  /** A string or a symbol, as the edge of a property has it. */
  propertyName(key: number): string | null {
    if (this.heap.siteOf(key).typeFullName !== '(symbol)') return this.nameOf(key);
    const name = this.follow(key, 'name');
    const text = name === null ? null : this.nameOf(name);
    return text?.startsWith('#') ? text : text === null ? '<symbol>' : `<symbol ${text}>`;
  }

  private constant(oddball: number): string | null {
    const text = this.edges(oddball).find(({ to }) => this.heap.siteOf(to).typeFullName === STRING);
    const name = text && this.nameOf(text.to);
    return name && CONSTANTS.has(name) ? name : null;
  }

  /** Only older versions of V8 give its time, and only with numeric values. */
  private date(object: number): string | null {
    const time = this.edges(object).find(
      ({ label, to }) =>
        !isNamedLabel(label) && !isElementLabel(label) && this.heap.siteOf(to).typeFullName === '(number)',
    );
    const date = new Date(Number((time && this.value(time.to, MAX_CHARACTERS)) ?? NaN));
    return Number.isNaN(date.getTime()) ? null : date.toISOString();
  }

  private brief(object: number): string {
    const { name, category } = this.heap.siteOf(object);
    return (category === 'runtime' ? null : this.value(object, MAX_INNER_CHARACTERS)) ?? name;
  }

  private value(object: number, length: number): string | null {
    const { typeFullName, name } = this.heap.siteOf(object);
    const textAt = (label: string): string | null => {
      const target = this.follow(object, label);
      return target === null ? null : shortened(this.flattened(target, length), length);
    };
    switch (typeFullName) {
      case STRING:
      case ROPE:
        return JSON.stringify(shortened(this.flattened(object, length), length));
      case '(sliced string)':
        return `part of ${JSON.stringify(textAt('parent') ?? '…')}`;
      case '(symbol)':
        return `Symbol(${textAt('name') ?? ''})`;
      // Their values are there only if the snapshot was taken with numeric values.
      case '(number)':
      case '(bigint)':
        return textAt('value');
      default: {
        const own = shortened(this.nameOf(object) ?? '', length);
        if (own === '' || name.endsWith(own)) return null;
        return typeFullName === 'RegExp' ? `/${own}/` : own;
      }
    }
  }

  /** The start of a string that may be joined from many. */
  private flattened(object: number, length: number): string {
    let text = '';
    const pending: (number | null)[] = [object];
    for (let steps = 0; pending.length > 0 && text.length <= length; steps++) {
      const piece = pending.pop() ?? null;
      if (steps > MAX_ROPE_STEPS) return `${text}…`;
      if (piece === null) continue;
      if (this.heap.siteOf(piece).typeFullName === ROPE)
        pending.push(this.follow(piece, 'second'), this.follow(piece, 'first'));
      else text += this.nameOf(piece) ?? '…';
    }
    return text;
  }

  private nameOf(object: number): string | null {
    const start = this.heap.cell('position', object);
    if (start === 0 || this.heap.siteOf(object).typeFullName === STORE) return null;
    const raw = readRange(this.file, start, Math.min(MAX_TEXT_BYTES, this.file.size - start)).toString();
    return unescaped(/^(?:[^"\\]|\\.)*/.exec(raw)?.[0] ?? '');
  }

  private edges(object: number): { label: number; to: number }[] {
    const first = this.heap.cell('firstEdge', object);
    const length = Math.min(MAX_EDGES, this.heap.cell('firstEdge', object + 1) - first);
    return Array.from({ length }, (_, index) => ({
      label: this.heap.cell('edgeLabel', first + index),
      to: targetOf(this.heap.cell('edgeTarget', first + index)),
    }));
  }

  private follow(object: number, name: string): number | null {
    return this.edges(object).findLast(({ label }) => this.heap.labelText(label) === name)?.to ?? null;
  }

  /** Properties or variables, without the engine's own references. */
  private members(object: number): [name: string, target: number][] {
    const isScope = (each: number): boolean => this.heap.siteOf(each).category === 'mutable';
    return this.edges(object).flatMap(({ label, to }): [string, number][] => {
      const name = this.heap.labelText(label);
      const target = this.heap.siteOf(to);
      const isInternal = isScope(to) || (target.category === 'runtime' && !CONSTANTS.has(target.name));
      return (isNamedLabel(label) || isElementLabel(label)) &&
        name !== '__proto__' &&
        !name.startsWith(PAIR_LABEL) &&
        !isInternal
        ? [[shortened(name, MAX_INNER_CHARACTERS), to]]
        : [];
    });
  }
}
