import type { InspectQueries, Page, Range, Reference } from '../../../../shared/contract.ts';
import { named } from '../../../../shared/text/names.ts';
import { InputError } from '../../../../shared/input/problems.ts';
import { firstIndex } from '../../../../shared/util/binary-search.ts';
import { bucketed, hasSorted, IntList } from '../../../models/columns.ts';
import type { Contents, Field } from '../../../models/contents.ts';
import { isElementLabel, ROOT, targetOf } from '../../../models/heap.ts';
import { memoize } from '../../../models/memoize.ts';
import type { TraceData } from '../../trace-data.ts';
import { edgesFromTo, edgeText, isWeakEdge } from '../../derived/edges.ts';
import { FieldNames } from '../../derived/field-names.ts';
import { callsOf } from '../../derived/locals.ts';
import { objectAt } from './objects.ts';
import { searchQueries } from '../timeline/event-search.ts';
import type { Selections } from '../../derived/selections.ts';

function pageBy<Row>(total: number, { offset, limit }: Range, rowAt: (index: number) => Row): Page<Row> {
  const length = Math.max(0, Math.min(limit, total - offset));
  return { total, rows: Array.from({ length }, (_, index) => rowAt(offset + index)) };
}

/** The objects, values and labels of one trace, with previews if the dump is at hand. */
class References {
  private readonly data: TraceData;
  private readonly contents: Contents | null;

  constructor(data: TraceData, contents: Contents | null) {
    this.data = data;
    this.contents = contents;
  }

  preview(object: number): string | null {
    const address = this.data.cell('address', object);
    return address === 0 ? null : (this.contents?.preview(address, object) ?? null);
  }

  to(object: number, label: string, weak = false, preview = this.preview(object)): Reference {
    return { label, object: objectAt(this.data, object), preview, weak };
  }

  fields(object: number, range: Range): Page<Reference> {
    const { data } = this;
    const [first, end] = [data.cell('firstEdge', object), data.cell('firstEdge', object + 1)];
    const address = data.cell('address', object);
    const fields = address === 0 ? null : this.contents?.fields?.(address, object);
    if (!fields) return pageBy(end - first, range, (index) => this.ofEdge(object, first + index));

    const labelOf = (edge: number): number => data.cell('edgeLabel', edge);
    // An object's edges to its elements come last, in order.
    const namedCount = firstIndex(end - first, (index) => isElementLabel(labelOf(first + index)));
    const firstElement = first + namedCount;
    const namedEdges = Array.from({ length: namedCount }, (_, index) => first + index);
    const byAddress = new Map(namedEdges.map((edge) => [data.cell('address', this.target(edge)), edge]));
    // Some of what it keeps alive is in none of its words, such as a finalizer.
    const labels = new Set(fields.named.map(({ label }) => label));
    const implied = namedEdges.filter((edge) => !labels.has(labelOf(edge)));
    const ownCount = fields.named.length + fields.elementCount;

    return pageBy(ownCount + implied.length, range, (index) => {
      if (index >= ownCount) return this.ofEdge(object, implied[index - ownCount]);
      if (index < fields.named.length) {
        const field = fields.named[index];
        return this.ofField(field, typeof field.value === 'number' ? byAddress.get(field.value) : undefined);
      }
      const field = fields.element(index - fields.named.length);
      const edge =
        firstElement + firstIndex(end - firstElement, (at) => labelOf(firstElement + at) >= field.label);
      return this.ofField(field, edge < end && labelOf(edge) === field.label ? edge : undefined);
    });
  }

  /** `edges` are those of the call that lead to its locals, as far as the graph tells. */
  locals(call: number, edges: number[]): Reference[] {
    const { data, contents } = this;
    const variables = contents?.variables?.(data.cell('address', call), call);
    if (!variables) return edges.map((edge) => this.to(this.target(edge), edgeText(data, edge)));
    const byAddress = new Map<number, number>();
    for (let edge = data.cell('firstEdge', call); edge < data.cell('firstEdge', call + 1); edge++)
      byAddress.set(data.cell('address', this.target(edge)), edge);
    return variables.map(({ name, value }) =>
      this.ofField({ label: 0, name, value, weak: false }, byAddress.get(value)),
    );
  }

  private target(edge: number): number {
    return targetOf(this.data.cell('edgeTarget', edge));
  }

  private ofEdge(from: number, edge: number): Reference {
    const label = edgeText(this.data, edge);
    const weak = isWeakEdge(this.data, edge);
    // A weak edge that leads back stands for one to something dead or constant.
    if (weak && this.target(edge) === from) return { label, object: null, preview: null, weak };
    return this.to(this.target(edge), label, weak);
  }

  private ofField({ label, value, weak, name, preview: whole }: Field, edge: number | undefined): Reference {
    const text = name ?? this.data.labelText(label);
    if (edge !== undefined) return this.to(this.target(edge), text, weak, whole);
    const preview =
      typeof value === 'string' ? value : (whole ?? this.contents?.preview(value, ROOT) ?? null);
    return { label: text, object: null, preview, weak };
  }
}

/** An object's referrers, ascending and once for each edge, and their indexes from nearest to a root to furthest. */
function rankReferrers(data: TraceData, object: number): { referrers: Int32Array; order: Int32Array } {
  const referrers = data.referrersTo(object);
  const distances = new Int32Array(referrers.length);
  let furthest = 0;
  for (let index = 0; index < referrers.length; index++) {
    distances[index] = data.cell('pathDistance', referrers[index]);
    furthest = Math.max(furthest, distances[index]);
  }
  return { referrers, order: bucketed(distances, furthest + 1).members };
}

/** Those that are among the referrers: the strong ones, and weak ones that paths take for want of others. */
function edgesBetween(data: TraceData, from: number, to: number): Int32Array {
  const weakSteps = data.column('weakSteps');
  const edges = new IntList();
  for (const edge of edgesFromTo(data, from, to))
    if (!isWeakEdge(data, edge) || hasSorted(weakSteps, edge)) edges.push(edge);
  return edges.toColumn();
}

/** `contents` throws an InputError if the original dump has gone or changed. */
export function inspectQueries(
  data: TraceData,
  selections: Selections,
  contents: () => Contents | null,
): InspectQueries {
  const names = new FieldNames(data, contents);
  const ranked = memoize(2, (object: number) => rankReferrers(data, object));
  const edges = memoize(4, ([from, to]: number[]) => edgesBetween(data, from, to));

  function open(): { references: References; note: string | null } {
    try {
      return { references: new References(data, contents()), note: null };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const note = `Values and constant fields are not shown, as they are read from the original dump: ${error.message}`;
      return { references: new References(data, null), note };
    }
  }

  return {
    object(object) {
      const { references, note } = open();
      return { ...objectAt(data, object), preview: references.preview(object), note };
    },
    fields: ({ object, ...range }) => open().references.fields(object, range),
    referrers({ object, ...range }) {
      const { references } = open();
      const { referrers, order } = ranked(object);
      return pageBy(order.length, range, (rank) => {
        const from = referrers[order[rank]];
        const repeat = order[rank] - firstIndex(referrers.length, (index) => referrers[index] >= from);
        const edge = edges([from, object])[repeat];
        return references.to(from, names.text(from, edge), isWeakEdge(data, edge));
      });
    },
    locals(thread) {
      const { references } = open();
      const object = data.cell('threadObject', thread);
      const { calls, isWhole } = object === ROOT ? { calls: [], isWhole: true } : callsOf(data, object);
      const rows = calls.flatMap(({ frame: call, edges }) => {
        const frame = named(data.siteOf(call));
        return references.locals(call, edges).map((reference) => ({ ...reference, frame, call }));
      });
      return { rows, isWhole };
    },
    ...searchQueries(data, selections),
  };
}
