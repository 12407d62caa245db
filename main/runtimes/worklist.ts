// Decides the order in which a heap's objects are traced, and remembers the number that each got.
//
// Pointers are queued by the megabyte that they lead into, and one megabyte is finished before the next.
// So the dump and the index are read while they are in the processor's cache, and objects are numbered
// next to what they point to, which every later pass gains from. Plain breadth first was 4 times slower.
import { InputError } from '../../shared/input/problems.ts';
import { IntList, newColumn, release } from '../models/columns.ts';

export const ZONE_BYTES = 0x100000;
const ZONE_BITS = 20;
const ZONE_MASK = (1 << ZONE_BITS) - 1;
/** An object has at least two words, so no two start within 16 bytes. */
const ENTRY_SHIFT = 4;
const ENTRY_BITS = 16;
/** So that a zone's number and an entry's fit one positive integer. */
const MAX_ZONES = 2 ** (31 - ENTRY_BITS);
const SLOT_MASK = 0xffff;

/** An aligned megabyte of the heap. */
export interface Zone {
  number: number;
  base: number;
  /** The same as a small integer. */
  megabyte: number;
  /** By `entryOf`: the number that an object got, or else 0 or a negative mark. */
  entries: Int32Array;
  /** Offsets of objects to trace. One may come several times. */
  pending: IntList;
  isQueued: boolean;
}

export const entryOf = (address: number): number => (address & ZONE_MASK) >>> ENTRY_SHIFT;

const baseOf = (address: number): number => address - (address & ZONE_MASK);

export class Worklist {
  private readonly zones: Zone[] = [];
  private readonly byBase = new Map<number, Zone>();
  /** A direct-mapped table in front of `byBase`. */
  private readonly slots = new Array<Zone | null>(SLOT_MASK + 1).fill(null);
  private queue: Zone[] = [];
  private queueStart = 0;

  /** The zone of an address, given in halves, if it is at hand. Else null. */
  recentZone(low: number, high: number): Zone | null {
    const megabyte = (high << (32 - ZONE_BITS)) | (low >>> ZONE_BITS);
    const zone = this.slots[megabyte & SLOT_MASK];
    return zone !== null && zone.megabyte === megabyte && high >>> ZONE_BITS === 0 ? zone : null;
  }

  zone(address: number): Zone {
    const base = baseOf(address);
    let zone = this.byBase.get(base);
    if (!zone) {
      if (this.zones.length === MAX_ZONES)
        throw new InputError('its objects are spread over more than 32 GiB, which is the limit.');
      zone = {
        number: this.zones.length,
        base,
        megabyte: (base / ZONE_BYTES) | 0,
        entries: newColumn(1 << ENTRY_BITS),
        pending: new IntList(),
        isQueued: false,
      };
      this.zones.push(zone);
      this.byBase.set(base, zone);
    }
    return (this.slots[zone.megabyte & SLOT_MASK] = zone);
  }

  /** Queues an object by the low half of its address. `redeem` turns the ticket into its number once that is known. */
  add(zone: Zone, low: number): number {
    zone.pending.push(low & ZONE_MASK);
    if (!zone.isQueued) this.enqueue(zone);
    return (zone.number << ENTRY_BITS) | ((low & ZONE_MASK) >>> ENTRY_SHIFT);
  }

  redeem(ticket: number): number {
    return this.zones[ticket >>> ENTRY_BITS].entries[ticket & ((1 << ENTRY_BITS) - 1)];
  }

  /** The zone that has waited longest, and so gathered most. It stays queued until `finish`. */
  next(): Zone | undefined {
    if (this.queueStart > MAX_ZONES) [this.queue, this.queueStart] = [this.queue.slice(this.queueStart), 0];
    return this.queueStart < this.queue.length ? this.queue[this.queueStart++] : undefined;
  }

  finish(zone: Zone): void {
    zone.isQueued = false;
  }

  /** The number of an object, or a number below 1 if it was not traced. */
  objectAt(address: number): number {
    return this.byBase.get(baseOf(address))?.entries[entryOf(address)] ?? 0;
  }

  /** The same for every place in a stretch of one zone. */
  objectsIn(start: number, bytes: number): Int32Array {
    const entries = this.byBase.get(baseOf(start))?.entries ?? new Int32Array(0);
    return entries.subarray(entryOf(start), entryOf(start) + (bytes >>> ENTRY_SHIFT));
  }

  dispose(): void {
    for (const { entries, pending } of this.zones) release(entries, pending.values);
  }

  private enqueue(zone: Zone): void {
    zone.isQueued = true;
    this.queue.push(zone);
  }
}
