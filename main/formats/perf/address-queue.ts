// The addresses that one thread has found so far, in memory that it shares with those that name them.

/** Pages that are never written cost nothing. */
const CAPACITY = 2 ** 21;
const CLOSED = 1 << 30;

export interface SharedQueue {
  addresses: Float64Array;
  /** Its one value is the number of addresses, with `CLOSED` once no more will come. */
  state: Int32Array;
  /** By module: 1 once a thread has undertaken to name it. */
  claims: Int32Array;
}

export const sharedQueue = (moduleCount: number): SharedQueue => ({
  addresses: new Float64Array(new SharedArrayBuffer(CAPACITY * 8)),
  state: new Int32Array(new SharedArrayBuffer(4)),
  claims: new Int32Array(new SharedArrayBuffer(moduleCount * 4)),
});

/** One thread's view. Every reader sees every address. */
export class AddressQueue {
  readonly shared: SharedQueue;
  /** How many this thread has put, or taken. */
  private count = 0;

  constructor(shared: SharedQueue) {
    this.shared = shared;
  }

  get isClosed(): boolean {
    return Atomics.load(this.shared.state, 0) >= CLOSED;
  }

  /** Makes the queue `length` long, or as long as it can be. */
  extendTo(length: number, addressAt: (index: number) => number): void {
    const { addresses } = this.shared;
    if (length === this.count) return;
    for (; this.count < Math.min(length, CAPACITY); this.count++)
      addresses[this.count] = addressAt(this.count);
    this.announce(this.count);
  }

  close(): void {
    this.announce(this.count | CLOSED);
  }

  /** Those that have come since the last time. */
  take(): Float64Array {
    const start = this.count;
    this.count = Atomics.load(this.shared.state, 0) & ~CLOSED;
    return this.shared.addresses.subarray(start, this.count);
  }

  /** Until there is more to take, or the queue is closed. */
  wait(): void {
    Atomics.wait(this.shared.state, 0, this.count);
  }

  /** True for only the first thread that asks. */
  claim(module: number): boolean {
    return Atomics.exchange(this.shared.claims, module, 1) === 0;
  }

  private announce(state: number): void {
    Atomics.store(this.shared.state, 0, state);
    Atomics.notify(this.shared.state, 0);
  }
}
