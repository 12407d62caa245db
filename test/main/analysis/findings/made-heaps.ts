// Heaps with faults planted in them, as files that are analysed like any other.
import { elementLabel, fieldLabel, namedLabel, plainSite, type Site } from '../../../../main/models/heap.ts';
import { textsOf } from '../../../../main/models/texts.ts';
import { GHC_TRAITS } from '../../../../main/runtimes/ghc/traits.ts';
import { wholeLine } from '../../../../shared/source/location.ts';
import { analysed } from '../../engine/traces.ts';
import { fileOf } from '../../formats/stillframe/forging.ts';
import { toGraph } from '../graphs.ts';

export class MadeHeap {
  readonly edges: number[][] = [[]];
  private readonly labels: number[][] = [[]];
  private readonly sites = [{ ...plainSite('roots'), category: 'root', counted: false }];
  private readonly site = [0];
  readonly size = [0];
  private readonly names: string[] = [];

  /** Refers to each of `targets` by its place. */
  add(name: string, more: Partial<Site>, size: number, ...targets: number[]) {
    let site = this.sites.findIndex(
      (known) => known.name === name && known.location?.line === more.location?.line,
    );
    if (site < 0) site = this.sites.push({ ...plainSite(name), ...more }) - 1;
    this.site.push(site);
    this.size.push(size);
    this.labels.push(targets.map((_, at) => (targets.length > 4 ? elementLabel : fieldLabel)(at)));
    return this.edges.push(targets) - 1;
  }

  link(from: number, to: number, name?: string) {
    this.edges[from].push(to);
    if (name && !this.names.includes(name)) this.names.push(name);
    this.labels[from].push(name ? namedLabel(this.names.indexOf(name)) : fieldLabel(this.edges[from].length));
  }

  async analysed() {
    const { words, ends } = textsOf(this.names);
    const trace = {
      id: crypto.randomUUID(),
      original: crypto.randomUUID(),
      facts: [],
      withValues: false,
      withSource: false,
    };
    const file = fileOf({
      trace: [trace],
      heap: [{ isComplete: true, traits: GHC_TRAITS }],
      sites: this.sites,
      site: Int32Array.from(this.site),
      size: Int32Array.from(this.size),
      address: Float64Array.from(this.site.keys(), (object) => object * 8),
      ...toGraph(this.edges),
      edgeLabel: Int32Array.from(this.labels.flat()),
      labelWords: words,
      labelEnds: ends,
    });
    return await analysed({ file });
  }
}

export const at = (line: number, category = 'data') => ({ category, location: wholeLine('Shop.hs', line) });
const COLLECTION = { category: 'collection' };
const times = (count: number, make: () => number) => Array.from({ length: count }, make);
const bytes = (heap: MadeHeap, size: number) => heap.add('bytes', { category: 'bytes' }, size);
const array = (heap: MadeHeap, entries: number[]) =>
  heap.add('array', COLLECTION, 8 * entries.length, ...entries);
const chained = (count: number, link: (next: number[]) => number) =>
  times(count, () => 0).reduce((next, _, at) => link(at ? [next] : []), 0);

/** Each takes about `size` bytes, and gives its first object. */
export const STRUCTURES = {
  buffer: (heap, size) => bytes(heap, size),
  entries: (heap, size) =>
    array(
      heap,
      times(200, () => heap.add('Order', at(10), 24, bytes(heap, size / 200))),
    ),
  list: (heap, size) =>
    chained(400, (next) => heap.add('list', COLLECTION, 24, heap.add('Line', at(11), size / 400), ...next)),
  chain: (heap, size) =>
    chained(2000, (next) => heap.add('thunk add', at(12, 'thunk'), size / 2000, ...next)),
  // Thunks of one expression that have nothing to do with each other, as a parser leaves them.
  lazy: (heap, size) =>
    array(
      heap,
      times(1000, () =>
        heap.add(
          'Entry',
          at(13),
          24,
          heap.add(
            'thunk parse',
            at(14, 'thunk'),
            24,
            heap.add('thunk field', { category: 'thunk' }, 24, bytes(heap, size / 1000)),
          ),
        ),
      ),
    ),
  closures: (heap, size) =>
    array(
      heap,
      times(100, () => heap.add('function retry', at(15, 'function'), 24, bytes(heap, size / 100))),
    ),
  queue(heap, size) {
    const variable = heap.add('TVar', { category: 'mutable' }, 32, STRUCTURES.list(heap, size));
    return heap.add('TQueue', {}, 24, variable);
  },
  channel: (heap, size) =>
    chained(500, (next) =>
      heap.add(
        'TVar',
        { category: 'mutable' },
        32,
        heap.add('TChan.TCons', COLLECTION, 24, heap.add('Event', at(16), size / 500), ...next),
      ),
    ),
};

/** Each hangs some data from the root. */
export const HOLDERS = {
  variable(heap, data, number) {
    const box = heap.add('box', { plumbing: true }, 16, heap.add('IORef', { category: 'mutable' }, 16, data));
    heap.link(0, heap.add(`Env${number}`, at(1), 16, box));
  },
  field(heap, data, number) {
    const owner = heap.add(`Service${number}`, { owner: `\`Service${number}\``, module: 'shop' }, 16);
    heap.link(owner, data, `cache${number}`);
    heap.link(0, owner);
  },
  global: (heap, data, number) =>
    heap.link(0, heap.add(`CAF table${number}`, { ...at(2, 'global'), counted: false }, 0, data)),
  call: (heap, data, number) =>
    heap.link(0, heap.add(`frame serve${number}`, { ...at(3, 'frame'), counted: false }, 0, data)),
};
