import { IntList } from '../../models/columns.ts';
import { PairIndex } from '../../models/interning.ts';
import type { Closures } from './closures.ts';
import { highHalf } from './layout.ts';

/** An object that is no closure, such as a set of roots. */
export interface StandIn {
  site: number;
  addEdges(): void;
}

/** Instead of a ticket: a static closure that leads to no heap, such as `[]` or a Char. It gets no edge. */
export const CONSTANT = 0;
const SLOT_MASK = 0xfff;

/** Queues the objects that take no heap: frames, static closures and stand-ins. Their tickets are negative. */
export class LooseObjects {
  private readonly closures: Closures;
  private readonly pending: (number | StandIn)[] = [];
  private readonly pendingTickets = new IntList();
  private readonly objects = new IntList();
  /** By the halves of their addresses. A large program has hundreds of thousands, and a Map is slow with such keys. */
  private readonly statics = new PairIndex();
  private readonly staticTickets = new IntList();
  // A direct-mapped table of constants: a third of all pointers lead to a few of them.
  private readonly slotLows = new Int32Array(SLOT_MASK + 1).fill(-1);
  private readonly slotHighs = new Int32Array(SLOT_MASK + 1);

  constructor(closures: Closures) {
    this.closures = closures;
  }

  /** Takes a frame's address or a stand-in. */
  add(item: number | StandIn): number {
    const ticket = ~this.objects.length;
    this.objects.push(0);
    this.pending.push(item);
    this.pendingTickets.push(ticket);
    return ticket;
  }

  /** By the halves of its address. */
  isRecentConstant(low: number, high: number): boolean {
    const slot = (low >>> 3) & SLOT_MASK;
    return this.slotLows[slot] === low && this.slotHighs[slot] === high;
  }

  isKnownStatic(address: number): boolean {
    return this.statics.find(address | 0, highHalf(address)) >= 0;
  }

  ofStatic(address: number): number {
    const { staticTickets } = this;
    const known = this.statics.intern(address | 0, highHalf(address));
    if (known === staticTickets.length)
      staticTickets.push(this.isConstant(address) ? CONSTANT : this.add(address));
    const ticket = staticTickets.values[known];
    if (ticket === CONSTANT) {
      const slot = (address >>> 3) & SLOT_MASK;
      this.slotLows[slot] = address;
      this.slotHighs[slot] = highHalf(address);
    }
    return ticket;
  }

  /** The next item, which is to become `object`. */
  take(object: number): number | StandIn | undefined {
    const { pendingTickets } = this;
    if (pendingTickets.length > 0)
      this.objects.values[~pendingTickets.values[--pendingTickets.length]] = object;
    return this.pending.pop();
  }

  redeem(ticket: number): number {
    return this.objects.values[~ticket];
  }

  private isConstant(address: number): boolean {
    const info = this.closures.info(address);
    if (!info || (info.type.shape !== 'plain' && info.type.shape !== 'thunk')) return false;
    return info.type.name === 'CONSTR_NOCAF' || (info.pointers === 0 && info.srt === 0);
  }
}
