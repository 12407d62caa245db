import { IntList, release } from './columns.ts';

/** Numbers distinct keys from 0, and keeps one value for each. */
export class Interner<Key, Value> {
  readonly values: Value[] = [];
  private readonly ids = new Map<Key, number>();

  has(key: Key): boolean {
    return this.ids.has(key);
  }

  intern(key: Key, create: () => Value): number {
    let id = this.ids.get(key);
    if (id === undefined) {
      id = this.values.push(create()) - 1;
      this.ids.set(key, id);
    }
    return id;
  }
}

/** Numbers distinct pairs of integers from 0, without an object for each. */
export class PairIndex {
  readonly firsts = new IntList();
  readonly seconds = new IntList();
  /** Open addressing; a slot holds a pair's number plus one. */
  private slots = new Int32Array(256);

  get size(): number {
    return this.firsts.length;
  }

  /** A pair is new when its number equals the size before the call. */
  intern(first: number, second: number): number {
    const slot = this.slotOf(first, second);
    return this.slots[slot] === 0 ? this.add(slot, first, second) : this.slots[slot] - 1;
  }

  /** -1 for a pair that has no number. */
  find(first: number, second: number): number {
    return this.slots[this.slotOf(first, second)] - 1;
  }

  private slotOf(first: number, second: number): number {
    const { slots } = this;
    const mask = slots.length - 1;
    const mixed = Math.imul(Math.imul(first, 0x9e3779b1) + second, 0x85ebca6b);
    let slot = (mixed ^ (mixed >>> 15)) & mask;
    for (; slots[slot] !== 0; slot = (slot + 1) & mask) {
      const pair = slots[slot] - 1;
      if (this.firsts.values[pair] === first && this.seconds.values[pair] === second) break;
    }
    return slot;
  }

  private add(slot: number, first: number, second: number): number {
    this.firsts.push(first);
    this.seconds.push(second);
    this.slots[slot] = this.size;
    if (this.size * 2 > this.slots.length) {
      const old = this.slots;
      this.slots = new Int32Array(old.length * 2);
      release(old);
      for (let pair = 0; pair < this.size; pair++) {
        this.slots[this.slotOf(this.firsts.values[pair], this.seconds.values[pair])] = pair + 1;
      }
    }
    return this.size - 1;
  }
}
