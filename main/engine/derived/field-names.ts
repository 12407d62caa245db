// Names that the source gives to references which the dump only numbers. They follow the source settings, so they
// are applied when something is read, and never stored.
import { unlessDamaged } from '../../../shared/input/problems.ts';
import type { Contents } from '../../models/contents.ts';
import { isFieldLabel, targetOf } from '../../models/heap.ts';
import type { TraceData } from '../trace-data.ts';
import { edgeBetween, edgeText, isWeakEdge } from './edges.ts';

const MAX_FIELDS = 500;
const MAX_BOXES = 3;

export class FieldNames {
  private readonly data: TraceData;
  private readonly contents: () => Contents | null;

  constructor(data: TraceData, contents: () => Contents | null) {
    this.data = data;
    this.contents = contents;
  }

  /** Null without a declaration, or without the dump to check it against. */
  of(from: number, edge: number): string | null {
    const { data } = this;
    const label = data.cell('edgeLabel', edge);
    if (!isFieldLabel(label) || data.siteOf(from).category !== 'data') return null;
    return unlessDamaged(() => this.contents()?.fieldName?.(data.cell('address', from), label)) ?? null;
  }

  text(from: number, edge: number): string {
    return this.of(from, edge) ?? edgeText(this.data, edge);
  }

  /** How one object refers to another. */
  between(from: number, to: number): { edge: string; weak: boolean } {
    const edge = edgeBetween(this.data, from, to);
    return { edge: this.text(from, edge), weak: isWeakEdge(this.data, edge) };
  }

  /** The one field of a record that has an object, perhaps in a box. */
  holding(record: number, object: number): string | null {
    const leads = (edge: number, boxes: number): boolean => {
      const target = targetOf(this.data.cell('edgeTarget', edge));
      if (target === object) return true;
      return (
        boxes > 0 &&
        this.data.siteOf(target).plumbing &&
        this.edgesOf(target, 2).some((next) => leads(next, boxes - 1))
      );
    };
    const edges = this.edgesOf(record).filter((edge) => leads(edge, MAX_BOXES));
    return edges.length === 1 ? this.of(record, edges[0]) : null;
  }

  edgesOf(object: number, most = MAX_FIELDS): number[] {
    const [first, end] = [this.data.cell('firstEdge', object), this.data.cell('firstEdge', object + 1)];
    return Array.from({ length: Math.min(end - first, most) }, (_, at) => first + at);
  }
}
