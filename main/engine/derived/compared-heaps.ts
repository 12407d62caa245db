// Two or more heaps of one program, earliest first. Everything is matched by name and place, since objects move.
import type { ChangeClaim, Grouping, GrowthGrouping, HeapSubject, Named } from '../../../shared/contract.ts';
import type { SourceLocation } from '../../../shared/source/location.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import { align } from '../../analysis/compare/align.ts';
import { type NamedAmounts, typeClaims } from '../../analysis/compare/heap-claims.ts';
import { holderRows } from '../../analysis/compare/holders.ts';
import { type HeldGroup, isAtLine, withoutPendingUpdates } from '../../analysis/compare/name-tree.ts';
import type { Tally } from '../../models/results.ts';
import { total } from '../../models/results.ts';
import type { TraceData } from '../trace-data.ts';
import { growthClaims } from './growth-claims.ts';
import type { Selections } from './selections.ts';

/** Even two unrelated programs share far more of their runtime's types. */
const MIN_SHARED_TYPES = 0.02;

export interface Side {
  data: TraceData;
  selections: Selections;
}

export interface SeriesRow extends NamedAmounts {
  /** In the last heap. */
  subject: HeapSubject | null;
}

/** Entries with one key add up. */
interface Entry extends Tally {
  key: string;
  name: Named;
  subject: HeapSubject;
}

function classEntries({ data, selections }: Side, by: Grouping): Entry[] {
  return selections.classes(by).rows.map((_, key) => {
    const subject = { kind: 'class', by, key } as const;
    const name = selections.name(subject);
    const parts = selections.parts(subject);
    // The collector's bookkeeping moves a variable between types, such as MUT_VAR_CLEAN and _DIRTY.
    const { mergeKey, category } = data.rows('sites')[parts[0].site];
    const isVariant =
      by !== 'module' && (category === 'mutable' || category === 'collection') && !name.location;
    return {
      // A type may have a main place in only one of the heaps, so for most types the two keys must agree.
      key: isVariant ? `${mergeKey}\0` : `${name.fullName}\0${by === 'source' ? name.module : ''}`,
      name,
      subject,
      ...total(parts),
    };
  });
}

function classRows(sides: Side[], by: Grouping): SeriesRow[] {
  const heaps = sides.map((side) => Map.groupBy(classEntries(side, by), ({ key }) => key));
  return Array.from(new Set(heaps.toReversed().flatMap((heap) => [...heap.keys()])), (key) => {
    const entries = heaps.map((heap) => heap.get(key)?.toSorted((a, b) => b.bytes - a.bytes) ?? []);
    const totals = entries.map(total);
    return {
      name: entries.toReversed().flat()[0].name,
      subject: entries[entries.length - 1].at(0)?.subject ?? null,
      bytes: totals.map(({ bytes }) => bytes),
      counts: totals.map(({ count }) => count),
    };
  });
}

function countAt({ data, selections }: Side, subject: HeapSubject, location: SourceLocation): number {
  const sites = data.rows('sites');
  return total(selections.parts(subject).filter(({ site }) => isAtLine(sites[site], location))).count;
}

/** A row is named after the line that most of its objects are from. A sentence may name it only if all are. */
function withExactLocation(last: Side, row: SeriesRow): SeriesRow {
  const { name, subject, counts } = row;
  const isExact = name.location && subject && countAt(last, subject, name.location) === counts.at(-1);
  return isExact ? row : { ...row, name: { ...name, location: null } };
}

function heldGroups(side: Side): HeldGroup[] {
  const { data, selections } = side;
  const groups = data.rows('retainedGroups').map(({ parent, count, self, total: held }, group): HeldGroup => {
    const subject = { kind: 'group', group } as const;
    const name = selections.name(subject);
    const isInPlace =
      name.category === 'collection' &&
      data.rows('sites')[selections.parts(subject)[0].site].retainer !== null;
    return { parent, name, count, self, total: held, isInPlace, countAt: (at) => countAt(side, subject, at) };
  });
  return withoutPendingUpdates(groups);
}

/** No file names its runtime in a way that lasts through every format and export, but its types do. */
export function areUnrelated(one: TraceData, other: TraceData): boolean {
  const [own, others] = [one, other].map(
    (data) =>
      new Set(
        data
          .rows('sites')
          .flatMap(({ typeFullName, counted, area }) => (counted && !area ? [typeFullName] : [])),
      ),
  );
  return own.intersection(others).size < Math.min(own.size, others.size) * MIN_SHARED_TYPES;
}

export class ComparedHeaps {
  readonly sides: Side[];
  readonly aligned = lazy(() => align(this.sides.map(heldGroups)));
  private readonly holders = lazy(() => holderRows(this.aligned()));

  constructor(sides: Side[]) {
    this.sides = sides;
  }

  rows(by: GrowthGrouping): SeriesRow[] {
    if (by !== 'holder') return classRows(this.sides, by);
    return this.holders().map(({ name, bytes, counts, group }) => ({
      name,
      bytes,
      counts,
      subject: group === null ? null : { kind: 'group', group },
    }));
  }

  readonly claims = lazy((): ChangeClaim[] => {
    const traces = this.sides.map(({ data }) => data);
    const claims = growthClaims(traces, this.holders(), this.aligned());
    if (claims.length > 0) return claims;
    const types = this.rows('type').map((row) => withExactLocation(this.sides[this.sides.length - 1], row));
    return typeClaims(types, this.aligned());
  });
}
