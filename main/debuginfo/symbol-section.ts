// The entries of one symbol table. Addresses are those stated in the file, without the module's bias.
import { lazy } from '../../shared/util/lazy.ts';
import { viewOf } from '../io/input-file.ts';

export const SYMBOL_BYTES = 24;
export const STT_OBJECT = 1;
export const STT_FUNC = 2;

/** Symbols as parallel columns. */
export interface SymbolColumns {
  /** Into `entries`. */
  offsets: Int32Array;
  addresses: Float64Array;
}

function definedIn(entries: Buffer): SymbolColumns {
  const view = viewOf(entries);
  const most = Math.floor(entries.length / SYMBOL_BYTES);
  const [offsets, addresses] = [new Int32Array(most), new Float64Array(most)];
  let count = 0;
  for (let at = 0; at < most * SYMBOL_BYTES; at += SYMBOL_BYTES) {
    const kind = entries[at + 4] & 0xf;
    if ((kind !== STT_OBJECT && kind !== STT_FUNC) || view.getUint16(at + 6, true) === 0) continue;
    offsets[count] = at;
    addresses[count++] = view.getUint32(at + 12, true) * 2 ** 32 + view.getUint32(at + 8, true);
  }
  return { offsets: offsets.subarray(0, count), addresses: addresses.subarray(0, count) };
}

/** A stable sort. Numbers sort several times faster without a comparator, so each carries its index if it can. */
function sortedByAddress({ offsets, addresses }: SymbolColumns): SymbolColumns {
  const { length } = offsets;
  const keys = new Float64Array(length);
  for (let index = 0; index < length; index++) keys[index] = addresses[index] * length + index;
  if (!Number.isSafeInteger(keys.sort().at(-1) ?? 0)) {
    for (let index = 0; index < length; index++) keys[index] = index;
    keys.sort((a, b) => addresses[a] - addresses[b]);
  }
  const sorted = { offsets: new Int32Array(length), addresses: new Float64Array(length) };
  for (let rank = 0; rank < length; rank++) {
    const index = keys[rank] % length;
    sorted.offsets[rank] = offsets[index];
    sorted.addresses[rank] = addresses[index];
  }
  return sorted;
}

export class SymbolSection {
  readonly entries: Buffer;
  readonly names: Buffer;

  constructor(entries: Buffer = Buffer.of(), names: Buffer = Buffer.of()) {
    this.entries = entries;
    this.names = names;
  }

  /** The defined functions and objects, in the order of the file. */
  readonly defined = lazy(() => definedIn(this.entries));

  /** The same, by address. */
  readonly sorted = lazy(() => sortedByAddress(this.defined()));
}
