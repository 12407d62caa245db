// Follows pointers through the stored graph, so that what is reached has its number there, and so its sizes.
import { firstIndex } from '../../../../shared/util/binary-search.ts';
import { type Entry, type Item, Visited } from '../../../models/collections.ts';
import {
  elementLabel,
  fieldLabel,
  isElementLabel,
  ROOT,
  type StoredHeap,
  targetOf,
} from '../../../models/heap.ts';
import { LABEL } from '../labels.ts';
import { WORD } from '../layout.ts';
import type { Constructor, ValueReader } from '../values/reader.ts';

/** An object of the graph or, negated, the address of a constant, which the graph leaves out. */
export type Link = number;

const MAX_INDIRECTIONS = 100;
/** An MVar's value follows the two ends of its queue. */
const MVAR_VALUE_FIELD = 2;

export class Links {
  readonly reader: ValueReader;
  private readonly stored: StoredHeap;
  private readonly preview: (address: number) => string | null;
  private readonly constructorsBySite: (Constructor | null | undefined)[] = [];

  constructor(reader: ValueReader, stored: StoredHeap, preview: (address: number) => string | null) {
    this.reader = reader;
    this.stored = stored;
    this.preview = preview;
  }

  address(link: Link): number {
    return link > 0 ? this.stored.cell('address', link) : -link;
  }

  constructorOf(link: Link): Constructor | null {
    if (link <= 0) return this.reader.constructorAt(-link);
    const site = this.stored.cell('site', link);
    return (this.constructorsBySite[site] ??= this.reader.constructorAt(this.address(link)));
  }

  /** Such as `Map.Bin`. Empty for a program's own constructor, and for what is none. */
  known(link: Link): string {
    return this.constructorOf(link)?.known ?? '';
  }

  /** Such as `TVAR`. */
  typeName(link: Link): string {
    return this.reader.closures.typeName(this.address(link)) ?? '';
  }

  isUnevaluated(link: Link): boolean {
    const type = this.reader.closures.info(this.address(link))?.type;
    return type?.category === 'thunk' || type?.shape === 'indirection';
  }

  /** What a constructor's pointer leads to, which may be an evaluated thunk. */
  field(link: Link, index: number): Link {
    return this.follow(link, fieldLabel(index), index);
  }

  /** The value behind a constructor's pointer. */
  child(link: Link, index: number): Link {
    return this.settle(this.field(link, index));
  }

  /** A thunk’s free variables, which follow the word for its result. */
  captured(thunk: Link): Link[] {
    const count = this.reader.closures.info(this.address(thunk))?.pointers ?? 0;
    return Array.from({ length: count }, (_, index) => this.follow(thunk, fieldLabel(index), index + 1));
  }

  word(link: Link, index: number): number {
    return this.reader.word(this.address(link), index);
  }

  bits(link: Link, index: number): bigint {
    return this.reader.bits(this.reader.wordAddress(this.address(link), index));
  }

  /** The value in an IORef, TVar or MVar, boxed or not. Null for anything else. */
  inVariable(link: Link): Link | null {
    const variable = /^(STRef|MVar|TVar) box$/.test(this.known(link)) ? this.child(link, 0) : link;
    const type = /^(MVAR|TVAR|MUT_VAR)/.exec(this.typeName(variable))?.[1];
    return type
      ? this.settle(this.follow(variable, LABEL.value, type === 'MVAR' ? MVAR_VALUE_FIELD : 0))
      : null;
  }

  settle(start: Link): Link {
    const { closures } = this.reader;
    let link = start;
    for (let step = 0; step < MAX_INDIRECTIONS && !this.constructorOf(link); step++) {
      const address = this.address(link);
      if (closures.settle(address) === address) break;
      link = this.follow(link, LABEL.value, 0);
    }
    return link;
  }

  /** Those of an array of pointers, as far as it has them. */
  *elements(array: Link, from = 0, count = Infinity): Generator<Link> {
    const { stored, reader } = this;
    const { start = 0, bytes = 0 } = reader.array(this.address(array)) ?? {};
    const [first, end] =
      array > 0 ? [stored.cell('firstEdge', array), stored.cell('firstEdge', array + 1)] : [0, 0];
    const labelAt = (edge: number): number => stored.cell('edgeLabel', edge);
    // An array in a compact region has its edge to that first.
    const isFrom = (label: number): boolean => label >= elementLabel(from) && isElementLabel(label);
    let edge = first + firstIndex(end - first, (at) => isFrom(labelAt(first + at)));
    for (let index = from; index < Math.min(from + count, bytes / WORD); index++) {
      yield edge < end && labelAt(edge) === elementLabel(index)
        ? targetOf(stored.cell('edgeTarget', edge++))
        : -reader.closures.pointerAt(start + index * WORD);
    }
  }

  entry(holder: Link, key: Link | null, value: Link): Entry {
    return {
      key: key === null ? null : this.item(key),
      value: this.item(value),
      holder: Math.max(holder, ROOT),
    };
  }

  item(link: Link): Item {
    return link > 0 ? link : () => this.preview(-link) ?? 'unreadable';
  }

  private follow(link: Link, label: number, word: number): Link {
    const { stored } = this;
    if (link > 0) {
      for (
        let edge = stored.cell('firstEdge', link), end = stored.cell('firstEdge', link + 1);
        edge < end;
        edge++
      )
        if (stored.cell('edgeLabel', edge) === label) return targetOf(stored.cell('edgeTarget', edge));
    }
    return -this.reader.closures.field(this.address(link), word * WORD);
  }
}

/** The links that a walk has passed. */
export class Trail {
  private readonly objects = new Visited();
  private readonly constants = new Set<Link>();

  /** False if it was passed before. */
  add(link: Link): boolean {
    if (link > 0) return this.objects.add(link);
    return this.constants.size < this.constants.add(link).size;
  }
}
