// The labels of edges. A dictionary's keys are the user's data, and so is an attribute that no code mentions.
import { quoted, shortened } from '../../../../shared/text/quoting.ts';
import type { ProcessHeap } from '../../process-heap.ts';
import type { Objects } from '../objects.ts';

/** What is not the program's name for a reference is in angle brackets. */
const FIXED = [
  'key',
  'value',
  'member',
  'attribute',
  'class',
  'stack',
  'stack, a guess',
  'frame',
  'state',
  'function',
  'code',
  'locals',
] as const;
/** Of attributes, and of keys. Any more go without a name. */
const MAX_NAMES = 200_000;
const MAX_CHARACTERS = 60;

export class Labels {
  readonly fixed: Record<(typeof FIXED)[number], number>;
  private readonly objects: Objects;
  private readonly heap: ProcessHeap;
  /** By the address of a key. */
  private readonly attributes = new Map<number, number>();
  private readonly keys = new Map<number, number>();
  private readonly ofCode = new Set<number>();
  /** Code has interned strings, so their addresses mostly tell them apart. */
  private readonly codeStrings = new Set<number>();

  constructor(objects: Objects, heap: ProcessHeap) {
    this.objects = objects;
    this.heap = heap;
    this.fixed = Object.fromEntries(FIXED.map((name) => [name, this.code(`<${name}>`)])) as Labels['fixed'];
  }

  /** For a name that is known to be from code. */
  code(name: string): number {
    const label = this.heap.label(name);
    this.ofCode.add(label);
    return label;
  }

  noteCodeString(string: number): void {
    this.codeStrings.add(string);
  }

  variable(string: number): number {
    this.noteCodeString(string);
    return this.attribute(string);
  }

  attribute(string: number): number {
    let label = this.attributes.get(string);
    if (label !== undefined || this.attributes.size >= MAX_NAMES) return label ?? this.fixed.attribute;
    const name = this.objects.text(string, 4 * MAX_CHARACTERS);
    label = name === null ? this.fixed.attribute : this.heap.label(name);
    this.attributes.set(string, label);
    return label;
  }

  /** As a subscript is written. */
  key(key: number): number {
    let label = this.keys.get(key);
    if (label !== undefined || this.keys.size >= MAX_NAMES) return label ?? this.fixed.value;
    const text = this.objects.text(key, MAX_CHARACTERS + 1) ?? this.objects.integer(key);
    const shown = shortened(String(text), MAX_CHARACTERS);
    label =
      text === null
        ? this.fixed.value
        : this.heap.label(`[${typeof text === 'string' ? quoted(shown) : shown}]`);
    this.keys.set(key, label);
    return label;
  }

  markPrivate(): void {
    for (const [string, label] of this.attributes) if (this.codeStrings.has(string)) this.ofCode.add(label);
    for (const label of new Set([...this.attributes.values(), ...this.keys.values()]))
      if (!this.ofCode.has(label)) this.heap.privateLabels.push(label);
  }
}
