import type { Memory } from '../../target/memory.ts';
import { isFrame } from './closure-types.ts';
import type { Info, InfoTables } from './info-tables.ts';
import { type Layout, untag, WORD } from './layout.ts';

/** Longer chains of indirections than this come only from damage. */
const MAX_INDIRECTIONS = 10_000;

/** Finds closures in a process's memory and tells what they are. */
export class Closures {
  readonly memory: Memory;
  readonly layout: Layout;
  readonly infos: InfoTables;
  /** A collection was under way, so a closure may have been copied and left a forwarding pointer. */
  readonly collecting: boolean;

  constructor(memory: Memory, layout: Layout, infos: InfoTables, collecting: boolean) {
    this.memory = memory;
    this.layout = layout;
    this.infos = infos;
    this.collecting = collecting;
  }

  /** The address of the closure that a pointer means. */
  follow(pointer: number): number {
    const address = untag(pointer);
    if (!this.collecting) return address;
    const header = this.memory.word(address);
    return header & 1 ? untag(header) : address;
  }

  /** The closure that the word at `address` points to. */
  pointerAt(address: number): number {
    return this.follow(this.memory.word(address));
  }

  /** The closure that a field points to; `offset` counts bytes from the end of the header. */
  field(closure: number, offset: number): number {
    return this.pointerAt(closure + this.layout.headerBytes + offset);
  }

  /** The table of the closure or frame at `address`, or null if there is none. */
  info(address: number): Info | null {
    return this.infos.at(this.memory.word(address));
  }

  /** Such as `TSO`; undefined where there is no closure. */
  typeName(address: number): string | undefined {
    return this.info(address)?.type.name;
  }

  isClosure(address: number): boolean {
    const info = this.info(address);
    return info !== null && !isFrame(info.type);
  }

  /** Looks through evaluated thunks to their value. One that is still being evaluated stays. */
  settle(closure: number): number {
    let current = closure;
    for (let step = 0; step < MAX_INDIRECTIONS && this.info(current)?.type.shape === 'indirection'; step++) {
      const next = this.field(current, 0);
      const type = this.typeName(next);
      if (type === 'TSO' || type === 'BLOCKING_QUEUE') break;
      current = next;
    }
    return current;
  }

  /** The contents of an ARR_WORDS, up to `limit` bytes. */
  byteArray(closure: number, limit: number): Buffer {
    const payload = closure + this.layout.headerBytes;
    return this.memory.bytes(payload + WORD, Math.min(this.memory.word(payload), limit));
  }

  /** The closures of a linked list, for as long as `accepts` holds. `seen` guards against loops. */
  *list(
    head: number,
    linkOffset: number,
    accepts: (info: Info) => boolean,
    seen: Set<number>,
  ): Generator<number> {
    for (let closure = head; !seen.has(closure); closure = this.field(closure, linkOffset)) {
      const info = this.info(closure);
      if (!info || !accepts(info)) return;
      seen.add(closure);
      yield closure;
    }
  }
}
