import { release } from '../../models/columns.ts';
import type { Blocks } from './process.ts';

const MEGABYTE = 0x100000;
const SLOT_MASK = 0xffff;

/** An aligned megabyte of the address space, with one entry for each place that a closure can start. */
export interface Zone {
  base: number;
  entries: Int32Array;
  /** Heap closures have at least two words, so one entry serves 16 bytes. A static one can have one word. */
  shift: number;
  isHeap: boolean;
  mayHoldCompact: boolean;
}

export const entryIndex = (zone: Zone, address: number): number => (address & (MEGABYTE - 1)) >>> zone.shift;

/** Maps the addresses of closures to integers, 0 at first, in a quarter of the memory that they span. */
export class ObjectIndex {
  private readonly blocks: Blocks;
  private readonly zones = new Map<number, Zone>();
  private readonly slots = new Array<Zone | null>(SLOT_MASK + 1).fill(null);

  constructor(blocks: Blocks) {
    this.blocks = blocks;
  }

  /** The zone of an address if it is at hand, else null. */
  recentZone(address: number): Zone | null {
    const base = address - (address & (MEGABYTE - 1));
    const zone = this.slots[(base / MEGABYTE) & SLOT_MASK];
    return zone !== null && zone.base === base ? zone : null;
  }

  zone(address: number): Zone {
    const base = address - (address & (MEGABYTE - 1));
    let zone = this.zones.get(base);
    if (!zone) {
      const isHeap = this.blocks.isHeap(address);
      const shift = isHeap ? 4 : 3;
      const mayHoldCompact = isHeap && this.blocks.mayHoldCompact(address);
      zone = { base, entries: new Int32Array(MEGABYTE >>> shift), shift, isHeap, mayHoldCompact };
      this.zones.set(base, zone);
    }
    return (this.slots[(base / MEGABYTE) & SLOT_MASK] = zone);
  }

  get(address: number): number {
    const zone = this.zones.get(address - (address & (MEGABYTE - 1)));
    return zone ? zone.entries[entryIndex(zone, address)] : 0;
  }

  set(address: number, value: number): void {
    const zone = this.zone(address);
    zone.entries[entryIndex(zone, address)] = value;
  }

  dispose(): void {
    for (const { entries } of this.zones.values()) release(entries);
  }
}
