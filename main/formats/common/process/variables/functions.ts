// The functions of a process that DWARF describes, and the tail calls between them.
import { lazy } from '../../../../../shared/util/lazy.ts';
import { type Entry, entryAddress, readEntries } from '../../../../debuginfo/dwarf/function-entries.ts';
import type { EntryReference, Unit } from '../../../../debuginfo/dwarf/unit.ts';
import { memoize } from '../../../../models/memoize.ts';
import { rangeAt } from '../../../../target/module.ts';
import type { LoadedImage } from '../../../../target/target.ts';
import { calleeOf, callSitesIn, returnAddressOf, tailCallsIn, targetOf } from './call-sites.ts';

/** A search through more tail calls than this gives no answer. */
const MAX_TAIL_CALLS = 200;

export interface NativeFunction {
  image: LoadedImage;
  entry: Entry;
  /** At run time. */
  start: number;
  /** By their return addresses, as stated in the file. */
  callSites: () => Map<number | null, Entry>;
}

export interface TailCall {
  from: NativeFunction;
  site: Entry;
}

export class Functions {
  private readonly images: LoadedImage[];
  private readonly trees = new Map<Unit, Map<number, Entry | null>>();
  private readonly described = new Map<Entry, NativeFunction>();

  constructor(images: LoadedImage[]) {
    this.images = images.toSorted((a, b) => a.start - b.start);
  }

  readonly entriesOf = ({ unit, offset }: EntryReference): Entry | null => {
    const known = this.trees.get(unit) ?? new Map<number, Entry | null>();
    this.trees.set(unit, known);
    if (!known.has(offset)) known.set(offset, readEntries({ unit, offset }));
    return known.get(offset) ?? null;
  };

  readonly at = memoize(Infinity, (address: number): NativeFunction | null => {
    const image = rangeAt(this.images, address);
    const outermost = image?.debug?.entriesAt(address - image.bias).at(-1);
    const entry = outermost && this.entriesOf(outermost);
    if (!image || !entry) return null;
    const start = (entryAddress(entry, entry.attributes) ?? NaN) + image.bias;
    const callSites = lazy(() => new Map(callSitesIn(entry).map((site) => [returnAddressOf(site), site])));
    if (!this.described.has(entry)) this.described.set(entry, { image, entry, start, callSites });
    return this.described.get(entry) ?? null;
  });

  /** Where a direct call may go at run time. Local functions of several files can share a name. Null if it is not known. */
  targetsOf({ image }: NativeFunction, site: Entry): number[] | null {
    const callee = calleeOf(site);
    const target = callee && targetOf(callee);
    if (typeof target === 'number') return [target + image.bias];
    for (const where of new Set([image, ...this.images]))
      for (const name of target ?? []) {
        const found = where.debug?.functionsNamed(name) ?? [];
        if (found.length > 0) return found.map((address) => address + where.bias);
      }
    return null;
  }

  /**
   * The tail calls from where a call went to the function that is running: none if it went straight there. Null unless
   * there is just one way, as when a function can come back to itself.
   */
  tailCallsBetween(starts: number[], goal: NativeFunction): TailCall[] | null {
    const ways: TailCall[][] = [];
    let budget = MAX_TAIL_CALLS;
    const search = (start: number, way: TailCall[]): boolean => {
      if (start === goal.start) ways.push(way);
      const from = this.at(start);
      if (!from) return true;
      return tailCallsIn(from.entry).every((site) => {
        if (way.some((earlier) => earlier.site === site)) return true;
        const targets = budget-- > 0 ? this.targetsOf(from, site) : null;
        return targets?.every((next) => search(next, [...way, { from, site }])) ?? false;
      });
    };
    return starts.every((start) => search(start, [])) && ways.length === 1 ? ways[0] : null;
  }
}
