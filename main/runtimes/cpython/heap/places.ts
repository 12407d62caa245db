// Where an address leads: into Python's allocator, a module's static data, or elsewhere.
import { firstIndex } from '../../../../shared/util/binary-search.ts';
import type { AddressRange } from '../../../target/module.ts';
import { union, without } from '../../../target/ranges.ts';
import type { Target } from '../../../target/target.ts';
import { dataOf } from '../../malloc/module-data.ts';

export const PLACE = { none: 0, pooled: 1, static: 2, other: 3 } as const;
export type Place = (typeof PLACE)[keyof typeof PLACE];

export class Places {
  private readonly ranges: (AddressRange & { place: Place })[];
  private recent: AddressRange & { place: Place } = { start: 0, end: 0, place: PLACE.none };

  constructor(target: Target, pooled: AddressRange[]) {
    const images = union(target.images.flatMap((image) => [image, ...dataOf(target, image)]));
    const placed = (ranges: AddressRange[], place: Place): Places['ranges'] =>
      ranges.map(({ start, end }) => ({ start, end, place }));
    this.ranges = [
      ...placed(pooled, PLACE.pooled),
      ...placed(without(images, pooled), PLACE.static),
      ...placed(without(union(target.dumped), [...images, ...pooled]), PLACE.other),
    ].sort((a, b) => a.start - b.start);
  }

  of(address: number): Place {
    const { recent, ranges } = this;
    if (address >= recent.start && address < recent.end) return recent.place;
    const range = ranges.at(firstIndex(ranges.length, (index) => ranges[index].end > address));
    if (!range || address < range.start) return PLACE.none;
    // Constants such as `None` come between pointers into one arena.
    if (range.place !== PLACE.static) this.recent = range;
    return range.place;
  }
}
