import { IntList } from '../../models/columns.ts';
import type { Closures } from './closures.ts';

/** An object that is no closure, such as a set of roots. */
export interface StandIn {
  site: number;
  addEdges(): void;
}

/** Instead of a ticket: a static closure that leads to no heap, such as `[]` or a Char. It gets no edge. */
export const CONSTANT = 0;
const UNKNOWN = 1;
const SLOT_MASK = 0xfff;

/** Queues the objects that take no heap: frames, static closures and stand-ins. Their tickets are negative. */
export class LooseObjects {
  private readonly closures: Closures;
  private readonly pending: (number | StandIn)[] = [];
  private readonly pendingTickets = new IntList();
  private readonly objects = new IntList();
  private readonly staticTickets = new Map<number, number>();
  // A direct-mapped table in front of `staticTickets`: a third of all pointers lead to a few constants.
  private readonly slotAddresses = new Float64Array(SLOT_MASK + 1).fill(-1);
  private readonly slotTickets = new Int32Array(SLOT_MASK + 1);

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

  /** A static closure's ticket if it is at hand, else a positive number. */
  recentTicket(address: number): number {
    const slot = (address >>> 3) & SLOT_MASK;
    return this.slotAddresses[slot] === address ? this.slotTickets[slot] : UNKNOWN;
  }

  ofStatic(address: number): number {
    let ticket = this.staticTickets.get(address);
    if (ticket === undefined)
      this.staticTickets.set(address, (ticket = this.isConstant(address) ? CONSTANT : this.add(address)));
    const slot = (address >>> 3) & SLOT_MASK;
    this.slotAddresses[slot] = address;
    return (this.slotTickets[slot] = ticket);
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
