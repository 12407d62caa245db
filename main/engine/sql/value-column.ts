// The column `value`, which is read from the original dump, and only for the rows and queries that need it.
import { lazy } from '../../../shared/util/lazy.ts';
import type { Contents } from '../../models/contents.ts';
import { ROOT } from '../../models/heap.ts';
import type { WholeValues } from '../../models/whole-values.ts';
import { edgeBetween } from '../derived/edges.ts';
import { readingOf, wholeValuesOf } from '../queries/heap/values.ts';
import type { TraceData } from '../trace-data.ts';

const MAX_CHARACTERS = 2 ** 20;
/** Indirections seldom lead to others. */
const MAX_LINKS = 16;

export class ValueColumn {
  private readonly data: TraceData;
  private readonly values: () => WholeValues | string;
  private readonly contents: () => Contents | null;

  constructor(data: TraceData, contents: () => Contents | null) {
    this.data = data;
    this.values = lazy(() => wholeValuesOf(data, contents));
    this.contents = lazy(contents);
  }

  /** Why it is null in every row, if it is. */
  get note(): string | null {
    const values = this.values();
    return typeof values === 'string' ? `The column “value” is null, since ${values}` : null;
  }

  of(object: number): string | null {
    const { data } = this;
    const values = this.values();
    const address = data.cell('address', object);
    if (typeof values === 'string' || address === 0 || this.isPart(values, object)) return null;
    const reading = readingOf(data, values, object);
    if (!reading) return this.contents()?.preview(address, object) ?? null;
    const { text, hasMore } = reading.part(0, MAX_CHARACTERS, ' ');
    return hasMore || reading.hasGap ? `${text}…` : text;
  }

  /** Only a longer value leads to it, as to a String's tail. */
  private isPart(values: WholeValues, object: number): boolean {
    const { data } = this;
    if (!data.hasDominators) return false;
    for (let [part, links] = [object, 0]; part !== ROOT && links < MAX_LINKS; links++) {
      const whole = data.cell('dominator', part);
      const site = data.siteOf(whole);
      const isPartEdge = values.isPartEdge?.(site);
      if (isPartEdge) {
        const edge = edgeBetween(data, whole, part);
        return edge >= 0 && isPartEdge(data.cell('edgeLabel', edge));
      }
      if (values.roleOf(site) !== 'link') break;
      part = whole;
    }
    return false;
  }
}
